problem_format_version: 2025-09
type: [scoring, interactive]
name: The Summit
uuid: 89f9e511-2622-4659-9cad-e622e50ec71d
limits:
  time_limit: 1
  memory: 256
