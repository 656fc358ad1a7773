# Copy this to .github/workflows/, and add your own steps for AWS credentials and the program's dependencies.
name: ECS diff guard
on: pull_request

permissions:
  contents: read
  security-events: write # for the SARIF upload

jobs:
  guard:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash # with pipefail
    env:
      PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
      STACK: dev
      GUARD: ${{ github.workspace }}/.ecs-diff-guard
      CONFIG: ${{ github.workspace }}/.ecs-diff-guard/configs/enforce.json # or your own, with its baseline
    steps:
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: your-org/ecs-diff-guard # your copy; pin `ref` to a commit
          path: .ecs-diff-guard
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: pulumi/actions@v7 # without a command, it only installs the CLI
      - name: Install the command
        run: pipx install "$GUARD"

      - name: Check the definition files and templates
        run: ecs-diff-guard check --format github --allow-empty --config "$CONFIG" .

      - name: Fail on a mandatory finding, or on a change that would come back on every run
        # An ordinary edit passes. Secrets pass only through pipes, and the summary holds no values.
        run: ecs-diff-guard why --stack "$STACK" --config "$CONFIG" --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

      - name: Audit what is deployed
        # The secrets pass only through the pipe, and the report holds no values.
        # No finding blocks here, or the pull request that mends a deployed fault could not pass.
        if: ${{ !cancelled() }}
        run: |
          pulumi stack export --stack "$STACK" --show-secrets |
            ecs-diff-guard check --format sarif --allow-empty --fail-on unchecked --config "$CONFIG" - > ecs.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('ecs.sarif') != '' }}
        with:
          sarif_file: ecs.sarif
          category: ecs-diff-guard
