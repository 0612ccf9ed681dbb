# Checks the course on every push, and publishes the default branch to GitHub Pages.
# Once, in the repository's Settings > Pages, set Source to "GitHub Actions".
name: Check and publish

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - name: Refuse a public repository that gives answers away
        if: ${{ !github.event.repository.private }}
        run: |
          secrets=(':(icase)*.hidden.*')
          if ! grep -Eiq 'publishSolutions: *true' <(sed 's/#.*//' course.yaml); then
            secrets+=('*/solution/*' '*/mistakes/*')
          fi
          exposed=$(git log --all --format= --name-only -- "${secrets[@]}" | sort -u)
          if [ -n "$exposed" ]; then
            echo "::error::This repository is public, so students can read these files in it or in its history. Make it private."
            echo "$exposed"
            exit 1
          fi
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm install
      - run: npx --no-install warren check
        env:
          WARREN_BROWSER: /usr/bin/google-chrome

  publish:
    needs: check
    if: ${{ github.ref_name == github.event.repository.default_branch }}
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm install
      - id: pages
        uses: actions/configure-pages@v6
      - run: npx --no-install warren build --out site --base-path "$BASE_PATH"
        env:
          BASE_PATH: ${{ steps.pages.outputs.base_path }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
