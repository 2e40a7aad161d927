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
          python-version: "3.12"
      - name: Keep the corpora from run to run
        uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/downloads
          key: corpora-${{ runner.os }}-${{ hashFiles('datasets/catalogue/**') }}
      # The tests download nothing. Without the neural extra, those that need it are skipped.
      - name: Fetch the corpora
        run: python course.py coreflib data --mirror "${{ runner.temp }}/corpora"
        env:
          COREFLIB_CACHE: ${{ runner.temp }}/downloads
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
