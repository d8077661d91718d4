name: Infrastructure

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      plans:
        description: Empty to plan. To apply, the plans' ID from that run's summary.
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  TERRAFORM_VERSION: 1.15.5
  OUR_COMMENT: >-
    .[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- cloudres plans ")))

jobs:
  plan:
    if: github.event_name == 'pull_request' || (github.event_name == 'workflow_dispatch' && !inputs.plans)
    runs-on: ubuntu-latest
    concurrency: plan-${{ github.ref }}
    permissions:
      contents: read
      pull-requests: write
    steps:
      - id: key
        run: ': "${PLAN_KEY:?is missing. A pull request from a fork or from Dependabot gets no secrets.}"'
        env:
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - uses: hashicorp/setup-terraform@v4
        with: { terraform_version: "${{ env.TERRAFORM_VERSION }}", terraform_wrapper: false }
      - run: pip install -r requirements.txt
      - run: cloudres get
      - run: exec cloudres diff '*' --save plans --markdown -- -lock-timeout=10m > "$RUNNER_TEMP/plan.md"
      - id: seal
        run: |
          KEY=$PLAN_KEY$(git rev-parse 'HEAD^{tree}')
          tar -c plans | KEY=$KEY openssl enc -aes-256-cbc -pbkdf2 -pass env:KEY -out plans.enc
          digest=$(openssl dgst -sha256 -r plans.enc)
          echo "plans=$GITHUB_RUN_ID-${digest:0:64}" >> "$GITHUB_OUTPUT"
        env:
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
      - uses: actions/upload-artifact@v7
        with: { name: "${{ steps.seal.outputs.plans }}", path: plans.enc, retention-days: 14 }
      - name: Show the plans
        if: ${{ !cancelled() && steps.key.outcome == 'success' }}
        run: |
          cd "$RUNNER_TEMP"
          test -s plan.md || echo "### Plan failed" > plan.md
          log=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
          {
            echo "<!-- cloudres plans $PLANS -->"
            cat plan.md
            echo
            echo "For commit $COMMIT. The plans' ID is \`$PLANS\`. [Log]($log)"
          } | tee comment.md >> "$GITHUB_STEP_SUMMARY"
          test -n "$NUMBER" || exit 0

          api=repos/$GITHUB_REPOSITORY
          newest=$(gh api "$api/pulls/$NUMBER" --jq 'select(.state == "open") | .head.sha')
          test "$newest" = "$COMMIT" || exit 0
          id=$(gh api "$api/issues/$NUMBER/comments" --paginate --jq "$OUR_COMMENT | .id" | tail -n 1)
          if test -n "$id"; then
            gh api --silent -X PATCH "$api/issues/comments/$id" -F body=@comment.md
          else
            gh api --silent "$api/issues/$NUMBER/comments" -F body=@comment.md
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
          COMMIT: ${{ github.event.pull_request.head.sha || github.sha }}
          PLANS: ${{ steps.seal.outputs.plans || 'none' }}

  apply:
    if: github.ref == 'refs/heads/main' && (github.event_name == 'push' || inputs.plans)
    runs-on: ubuntu-latest
    environment: production
    concurrency: apply
    permissions:
      actions: read
      contents: read
      pull-requests: read
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - uses: hashicorp/setup-terraform@v4
        with: { terraform_version: "${{ env.TERRAFORM_VERSION }}", terraform_wrapper: false }
      - run: pip install -r requirements.txt
      - name: Fetch the plans that were shown
        run: |
          refuse() { echo "::error::$1 Run this workflow by hand on main."; exit 1; }
          if test -z "$PLANS"; then
            api=repos/$GITHUB_REPOSITORY
            merged=$(gh api "$api/commits/$GITHUB_SHA/pulls" \
              --jq ".[] | select(.merged_at and .merge_commit_sha == \"$GITHUB_SHA\") | .number, .merged_at" | xargs)
            test -n "$merged" || refuse "No pull request was merged as this commit."
            PLANS=$(gh api "$api/issues/${merged% *}/comments" --paginate \
              --jq "$OUR_COMMENT | select(.updated_at <= \"${merged#* }\") | .body | split(\" \")[3]" | tail -n 1)
          fi
          [[ $PLANS =~ ^[0-9]+-[0-9a-f]{64}$ ]] || refuse "No plans were shown."
          gh run download "${PLANS%-*}" --name "$PLANS" || refuse "The plans are gone."
          test "$(openssl dgst -sha256 -r plans.enc)" = "${PLANS#*-} *plans.enc" || refuse "The plans were replaced."
          KEY=$PLAN_KEY$(git rev-parse 'HEAD^{tree}')
          KEY=$KEY openssl enc -d -aes-256-cbc -pbkdf2 -pass env:KEY -in plans.enc | tar -x ||
            refuse "The plans were made from other code."
        env:
          GH_TOKEN: ${{ github.token }}
          PLAN_KEY: ${{ secrets.PLAN_KEY }}
          PLANS: ${{ inputs.plans }}
      - run: exec cloudres deploy --plan plans --auto-approve -- -lock-timeout=10m

  drift:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - uses: hashicorp/setup-terraform@v4
        with: { terraform_version: "${{ env.TERRAFORM_VERSION }}", terraform_wrapper: false }
      - run: pip install -r requirements.txt
      - run: cloudres get
      - run: exec cloudres drift --markdown -- -lock-timeout=10m >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        run: exec cloudres diff '*' --markdown --detailed-exitcode -- -lock-timeout=10m >> "$GITHUB_STEP_SUMMARY"
