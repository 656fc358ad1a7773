name: ecs-diff-guard
description: Says what a pull request does to each ECS service of a Pulumi stack, and fails if one is redeployed on every run.

inputs:
  work-dir:
    description: The folder of the Pulumi project.
    default: .
  stack-name:
    description: The stack. By default it is the one that is selected.
  refresh:
    description: Also look for what was changed or deployed outside Pulumi.
    default: "false"
  config:
    description: A policy config file, with its exemptions.
  policy-packs:
    description: >-
      The folders of local policy packs to preview with, so that their remediations apply. Give one on each line, or
      separate them with commas. A relative path starts at the workspace, not at `work-dir`.
  policy-pack-configs:
    description: The config files of those packs, in the same form and order. Give one for each pack, or none.
  fail-on:
    description: What fails the step, as for `ecs-diff-guard why --fail-on`.
  replay:
    description: Also run the program's own callbacks on placeholders. Their side effects will happen.
    default: "false"
  comment-on-pr:
    description: Keep one comment on the pull request up to date.
    default: "true"
  github-token:
    description: The token to comment with. Only that step gets it.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: install
      name: Install the command
      shell: bash
      # pip writes into the folder that it builds, which may be the workspace. So it gets a copy.
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/ecs-diff-guard.XXXXXX")
        mkdir "$folder/source"
        cp -R "$GITHUB_ACTION_PATH"/{policies,pyproject.toml,README.md} "$folder/source"
        python3 -I -m venv "$folder/venv"
        TMPDIR=$folder "$folder/venv/bin/python" -I -m pip install --quiet --no-cache-dir --disable-pip-version-check "$folder/source"
        echo "folder=$folder" >> "$GITHUB_OUTPUT"

    - id: why
      name: Run why
      shell: bash
      env:
        GUARD_FOLDER: ${{ steps.install.outputs.folder }}
        GUARD_WORK_DIR: ${{ inputs.work-dir }}
        GUARD_STACK: ${{ inputs.stack-name }}
        GUARD_REFRESH: ${{ inputs.refresh }}
        GUARD_CONFIG: ${{ inputs.config }}
        GUARD_PACKS: ${{ inputs.policy-packs }}
        GUARD_PACK_CONFIGS: ${{ inputs.policy-pack-configs }}
        GUARD_FAIL_ON: ${{ inputs.fail-on }}
        GUARD_REPLAY: ${{ inputs.replay }}
      run: |
        arguments=("--cwd=$GUARD_WORK_DIR" --format=github)
        arguments+=("--output=markdown=$GUARD_FOLDER/why.md" "--output=json=$GUARD_FOLDER/why.json")
        if [[ $GUARD_STACK ]]; then arguments+=("--stack=$GUARD_STACK"); fi
        if [[ $GUARD_CONFIG ]]; then arguments+=("--config=$GUARD_CONFIG"); fi
        if [[ $GUARD_FAIL_ON ]]; then arguments+=("--fail-on=$GUARD_FAIL_ON"); fi
        if [[ $GUARD_REFRESH == [Tt][Rr][Uu][Ee] ]]; then arguments+=(--refresh); fi
        if [[ $GUARD_REPLAY == [Tt][Rr][Uu][Ee] ]]; then arguments+=(--replay); fi

        # Fills `paths` from a list in the format of pulumi/actions. Pulumi runs in `work-dir`, so they are made absolute.
        read_paths() {
          paths=()
          while read -r path; do
            if [[ $path == /* ]]; then paths+=("$path"); elif [[ $path ]]; then paths+=("$PWD/$path"); fi
          done <<< "$(tr ',\r' '\n\n' <<< "$1")"
        }
        read_paths "$GUARD_PACKS"
        packs=("${paths[@]}")
        read_paths "$GUARD_PACK_CONFIGS"
        configs=("${paths[@]}")
        if (( ${#configs[@]} > 0 && ${#configs[@]} != ${#packs[@]} )); then
          counts="policy-packs lists ${#packs[@]}, but policy-pack-configs lists ${#configs[@]}"
          echo "::error title=ecs-diff-guard::$counts. Give one config for each pack, or none."
          exit 2
        fi
        if (( ${#packs[@]} > 0 )); then arguments+=(--); fi
        for pack in "${packs[@]}"; do arguments+=(--policy-pack "$pack"); done
        for config in "${configs[@]}"; do arguments+=(--policy-pack-config "$config"); done

        code=0
        "$GUARD_FOLDER/venv/bin/ecs-diff-guard" why "${arguments[@]}" || code=$?
        if [[ -f $GUARD_FOLDER/why.md ]]; then cat "$GUARD_FOLDER/why.md" >> "$GITHUB_STEP_SUMMARY"; fi
        echo "code=$code" >> "$GITHUB_OUTPUT"

    - name: Comment on the pull request
      if: inputs.comment-on-pr == 'true'
      shell: bash
      env:
        GUARD_FOLDER: ${{ steps.install.outputs.folder }}
        TOKEN: ${{ inputs.github-token }}
      run: python3 -I "$GITHUB_ACTION_PATH/action/comment.py" "$GUARD_FOLDER"

    - name: Give why's exit code
      shell: bash
      env:
        GUARD_CODE: ${{ steps.why.outputs.code }}
      run: exit "$GUARD_CODE"
