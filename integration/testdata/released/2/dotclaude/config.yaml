proof: {tests: sh run-tests, files: [tests/]}
review: independent
run: {host: command, command: sh agent}
team: origin
