# The Kubernetes versions that each Volcano release supports, from its README as of 2026-08.
"1.12": {oldest: "1.21", newest: "1.32"}
"1.13": {oldest: "1.23", newest: "1.33"}
"1.14": {oldest: "1.23", newest: "1.34"}
"1.15": {oldest: "1.23", newest: "1.35"}
