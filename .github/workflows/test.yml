name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11" # the oldest, which `test --install` needs
      - name: Restore the corpora
        id: corpora
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/downloads
          key: corpora-${{ runner.os }}-${{ hashFiles('datasets/catalogue/**') }}
          restore-keys: corpora-${{ runner.os }}-
      # The tests download nothing. Without the neural extra, those that need it are skipped.
      - name: Fetch the corpora
        id: fetch
        run: python course.py coreflib data --mirror "${{ runner.temp }}/corpora"
        env:
          COREFLIB_CACHE: ${{ runner.temp }}/downloads
      # Saved before any test can fail. Half a download is kept too, under a key of its own.
      - name: Keep the corpora
        if: ${{ !cancelled() && steps.corpora.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/downloads
          key: ${{ steps.corpora.outputs.cache-primary-key }}${{ steps.fetch.outcome != 'success' && format('-part-{0}-{1}', github.run_id, github.run_attempt) || '' }}
      - run: python course.py test
        env:
          COREFLIB_DATA: ${{ runner.temp }}/corpora
      - run: python course.py test --install

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python course.py site
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: site
