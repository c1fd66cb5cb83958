name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm install
      - run: npm run typecheck
      - run: npm test
      - run: npm run build
      # Wins the game in the built page, in the runner's Chrome.
      - run: npx sametick verify tapes/win.json --game src/game.ts --dist dist --base /game/ --hz 30
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: dist
