# Copy this to .github/workflows/, and add your own steps for AWS credentials and the program's dependencies.
name: ECS diff guard
on: pull_request

permissions:
  contents: read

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
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: your-org/ecs-diff-guard # your copy; pin `ref` to a commit
          path: .ecs-diff-guard
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: pulumi/actions@v6 # without a command, it only installs the CLI
      - name: Install the pack and the command
        run: |
          (cd "$GUARD" && pulumi install)
          pipx install "$GUARD"

      - name: Check the definition files
        # Leave this step out if the program builds all its containers in code.
        run: ecs-diff-guard check --format github --config "$GUARD/configs/enforce.json" .

      - name: Preview with the pack
        # If the organization requires the pack, leave out both --policy-pack options.
        run: pulumi preview --stack "$STACK" --policy-pack "$GUARD" --policy-pack-config "$GUARD/configs/enforce.json"
        env:
          PLACEHOLDER_IMAGE: "1" # see "An image built in the same run" in docs/recipes.md

      - name: Audit what is deployed
        # Nothing blocks here, or the pull request that mends a deployed fault could not pass.
        continue-on-error: true
        run: |
          pulumi stack export --stack "$STACK" |
            ecs-diff-guard check --format github --config "$GUARD/configs/audit.json" -
