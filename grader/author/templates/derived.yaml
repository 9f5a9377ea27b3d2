# yaml-language-server: $schema=exercise.schema.json
# Edit this exercise, then run `grader verify --update` on its folder.
title: $title

# Markdown, with mathematics between dollar signs.
prompt: |
  Complete the script so that it prints the expected output for any data.

# The grader runs each script again with other numbers in the place of these.
$data

starter: $starter

# `grader verify --update` rewrites this.
expected_stdout: $expected
decimals: $decimals

# Students never get the solution or the seed, from which the hidden data grows.
seed: $seed
solution: $solution

# For a least-squares fit, add a reference to get exact answers and named mistakes:
# reference: {method: ols, response: y, terms: [1, x]}
# output: |
#   intercept={{ beta[0] }}, slope={{ beta[1] }}
