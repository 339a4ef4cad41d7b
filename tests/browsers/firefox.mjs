// Drives Firefox for tests/helpers/browser_drivers.py. Input lines are [action, argument]; output lines are {value}.
import { createInterface } from "node:readline";
import puppeteer from "puppeteer-core";

const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.argv[2], timeout: 120_000 });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const actions = { goto: (url) => page.goto(url).then(() => null), evaluate: (code) => page.evaluate(code) };
  for await (const line of createInterface({ input: process.stdin })) {
    const [action, argument] = JSON.parse(line);
    const value = await actions[action](argument).catch((error) => ({ error: String(error) }));
    console.log(JSON.stringify({ value: value ?? null }));
  }
} finally {
  await browser.close();
}
