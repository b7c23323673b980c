wrong_answer/every_point.py:
  score: 30
wrong_answer/slopes.py:
  score: 60
