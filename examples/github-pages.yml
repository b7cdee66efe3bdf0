# Publishes a CMake project's code browser on GitHub Pages. Copy it to .github/workflows/.
#
# In the repository's settings, choose GitHub Actions as the source of Pages, and set the variable
# REFSCOPE_GIT_URL to where refscope can be cloned from. Whoever can see the site can read every
# indexed file.
name: Code browser

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: code-browser

jobs:
  export:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          # Otherwise the token stays in .git/config, where the build could read it.
          persist-credentials: false

      - name: Install refscope
        env:
          REFSCOPE_GIT_URL: ${{ vars.REFSCOPE_GIT_URL }}
        run: |
          git clone --depth 1 "$REFSCOPE_GIT_URL" "$RUNNER_TEMP/refscope-source"
          make -C "$RUNNER_TEMP/refscope-source" install PREFIX="$RUNNER_TEMP/refscope"
          echo "$RUNNER_TEMP/refscope/bin" >> "$GITHUB_PATH"

      - name: Build, so that generated files exist
        run: |
          cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
          cmake --build build --parallel "$(nproc)"

      - name: Index and export
        run: |
          refscope index
          refscope export html "$RUNNER_TEMP/site"

      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: export
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
