name: docwitness
description: Report the documentation that a change makes untrue, as annotations.
branding:
  icon: check-square
  color: blue

inputs:
  base:
    description: The commit to compare with. If there is none, everything is scanned.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  args:
    description: Further options, separated by white space, such as `--fail-on error`.
    default: ""
  sarif-file:
    description: Also write the findings to this file, as SARIF.
    default: ""
  working-directory:
    description: Where the repository is checked out.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        update-environment: false

    - name: Install docwitness
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # -I keeps the checked-out files, which anyone may have written, off the import path.
        "$PYTHON" -I -m venv "$RUNNER_TEMP/docwitness"
        "$RUNNER_TEMP/docwitness/bin/pip" install --quiet \
          --constraint "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"

    - name: Run docwitness
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        command=("$RUNNER_TEMP/docwitness/bin/docwitness")
        if git rev-parse --quiet --verify --end-of-options "$BASE^{commit}" > /dev/null; then
          command+=(lint "--base=$BASE")
        elif [[ "$BASE" =~ ^0*$ || "$GITHUB_EVENT_NAME" == push ]]; then
          echo "The clone holds no earlier commit to compare with, so everything is scanned."
          command+=(scan)
        else
          echo "::error title=docwitness::The base is not in the clone. Check out with fetch-depth: 0."
          exit 2
        fi
        read -r -a options <<< "${ARGS//$'\n'/ }"
        if [[ -n "$SARIF_FILE" ]]; then
          "${command[@]}" "${options[@]}" --format sarif --fail-on never > "$SARIF_FILE" || true
        fi
        "${command[@]}" "${options[@]}" --format github
