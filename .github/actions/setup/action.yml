name: Set up Caldera
description: Puts caldera on PATH, and keeps Go's caches between runs.

inputs:
  build:
    description: "`caldera` for the offline command alone; `program` for the Pulumi program and kubelogin too."
    required: true

runs:
  using: composite
  steps:
    - id: go
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: go.mod
        # Its one key would go to the quick job, whose cache lacks the five-minute build.
        cache: false
    - id: paths
      shell: bash
      run: |
        echo "build=$(go env GOCACHE)" >>"$GITHUB_OUTPUT"
        echo "modules=$(go env GOMODCACHE)" >>"$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
    - id: cache
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: |
          ${{ steps.paths.outputs.build }}
          ${{ steps.paths.outputs.modules }}
        key: ${{ inputs.build }}-${{ runner.os }}-${{ runner.arch }}-${{ steps.go.outputs.go-version }}-${{ hashFiles('go.sum') }}
        restore-keys: ${{ inputs.build }}-${{ runner.os }}-${{ runner.arch }}-${{ steps.go.outputs.go-version }}-
    - shell: bash
      run: GOBIN="$RUNNER_TEMP/bin" go install -trimpath ./cmd/caldera
    - if: inputs.build == 'program'
      shell: bash
      run: |
        go build -trimpath -ldflags '-w -s' -o "$RUNNER_TEMP/program" .
        GOBIN="$RUNNER_TEMP/bin" go install -trimpath github.com/Azure/kubelogin@v0.2.19
    # Saved now, so that a preview that fails does not cost the next run its build.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: |
          ${{ steps.paths.outputs.build }}
          ${{ steps.paths.outputs.modules }}
        key: ${{ steps.cache.outputs.cache-primary-key }}
