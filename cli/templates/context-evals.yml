# Runs promptfooconfig.yaml, and fails where a fact that the baseline kept is lost.
# To make the baseline, run the suite and commit the file that this writes:
#   npx context-evals gate runs/latest --baseline evals/baseline.json --update
name: context-evals

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  evals:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - name: Run the suite
        run: |
          if [ -f evals/baseline.json ]; then
            npx context-evals run --out runs/ci --baseline evals/baseline.json
          else
            echo "::notice::There is no evals/baseline.json, so this run is not gated."
            npx context-evals run --out runs/ci
          fi
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: context-evals
          path: runs/ci
