"""A program that talks with the judge in lines. Print anything else with `file=sys.stderr`."""

# Read and print what the statement says. Flush each line, or the judge never sees it:
#
#   print(question, flush=True)
#   reply = input()
