# Runs promptfooconfig.yaml in shards, merges them, and fails where a preset loses more or costs more
# than in the baseline. To make that, run the suite and commit the file that this writes:
#   npx context-evals gate runs/latest --baseline evals/baseline.json --update
name: context-evals

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # Add numbers as the dataset grows: at most one a session.
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx context-evals run --shard "$SHARD" --out runs/shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: runs/shard

  gate:
    needs: shard
    # It runs after a failed shard too, and then fails with the reason.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: runs/shards
      - run: npx context-evals report runs/shards/* --out runs/ci
      - name: Gate
        run: |
          if [ -f evals/baseline.json ]; then
            # The verdict reaches the summary in the next step, at the top of analysis.md.
            GITHUB_STEP_SUMMARY='' npx context-evals gate runs/ci --baseline evals/baseline.json
          else
            echo "::notice::There is no evals/baseline.json, so this run is not gated."
          fi
      - if: ${{ !cancelled() && hashFiles('runs/ci/analysis.md') != '' }}
        run: cat runs/ci/analysis.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: context-evals
          path: runs/ci
