# Copy this to .github/workflows/, and add the step that installs your program's dependencies.
name: ECS diff guard
on: pull_request # never pull_request_target: a preview runs the pull request's code

permissions:
  contents: read
  id-token: write # for the AWS role
  pull-requests: write # for the comment

jobs:
  why:
    # A pull request from a fork gets no AWS role, so it cannot be previewed.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        stack: [dev, prod]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: arn:aws:iam::123456789012:role/pulumi-read-only
          aws-region: us-east-1
      - uses: pulumi/actions@v7 # without a command, it only installs the CLI
      - uses: your-org/ecs-diff-guard@main # your copy; pin it to a commit
        with:
          stack-name: ${{ matrix.stack }}
          refresh: true
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
