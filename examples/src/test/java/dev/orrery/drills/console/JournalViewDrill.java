package dev.orrery.drills.console;

import static dev.orrery.drills.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.drills.Lab;
import dev.orrery.drills.NodeProcess;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The console of a node with a journal and an arbiter, in Chromium. */
class JournalViewDrill {
  @Test
  void aFailingProjectionAndAParkedMessageAreFoundAndDealtWith() throws IOException {
    try (Lab lab = Lab.loopback("console-journal");
        Browser browser = new Browser("127.0.0.1")) {
      NodeProcess node = DurableShop.start(lab);
      browser.open("about:blank");
      browser.open("http://127.0.0.1:" + node.awaitReady().ask("port"));

      browser.see("#problems", "The projection sales fails", "1 durable message");
      browser.click("#problems", "See the journal");
      browser.see("#projections", "sales", "failing", "no column for " + Shop.MARKUP);
      browser.see("#parked", "wallet/bob", "from wallet/ada", "the wallet is closed");

      browser.click("#projections", "Skip");
      browser.submit("dialog input", "sesame");
      browser.see("#projections", "running");
      browser.eval("document.querySelector('[name=type]').value = 'wallet'");
      browser.submit("[name=id]", "ada");
      browser.see("#events", "Paid");
      browser.click("body", "Forget token");
      browser.see("#events", "needs the node's token");
      assertThat(browser.text("#events")).doesNotContain("Paid");
      browser.submit("#events [name=token]", "sesame");
      browser.see("#events", "Paid", "<img src=x");
      browser.inspect(lab.directory(), "journal", true);
      browser.click("#parked", "Discard");
      browser.click("dialog", "Discard");
      browser.see("#parked", "None is parked");
      assertThat(browser.count("img")).isZero();

      browser.click("nav", "Placement");
      browser.see("main", "Charter", "epoch", "wallet");
      browser.click("nav", "History");
      eventually(() -> assertThat(browser.text("#history")).contains("Charter", "Joined"));
    }
  }
}
