package dev.orrery.drills.console;

import static dev.orrery.drills.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * One bad night, seen in Chromium: two nodes of this checkout and one of the last release get into
 * one trouble after another.
 */
@TestMethodOrder(OrderAnnotation.class)
class ConsoleDrill {
  private static final String POD = "shop-7d9f8b6c5d-x2x4q";
  private static final String OLD = "shop-7d9f8b6c5d-k8w7z";
  private static final String MOMENT = "\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d \\S+";

  private static Lab lab;
  private static Browser browser;
  private static NodeProcess first;
  private static NodeProcess pod;
  private static NodeProcess old;
  private static Ctl ctl;

  @BeforeAll
  static void start() throws IOException {
    lab = Lab.loopback("console", "n0", POD, OLD);
    browser = new Browser("127.0.0.1");
    Launch launch =
        Launch.of(Shop.class)
            .settings("orrery.admin { port = 0, token = sesame }")
            .settings("orrery.cluster { name = shop, failure-timeout = 60s }")
            .settings("orrery.node { monitor.stuck-after = 2s, names.wait = 10s }");
    first = lab.start("n0", launch);
    pod = lab.start(POD, launch);
    old = lab.start(OLD, launch.onRelease());
    List.of(first, pod, old).forEach(NodeProcess::awaitReady);
    ctl = new Ctl(first.ask("port"));
    eventually(() -> assertThat(ctl.run("health")).contains("is well", POD, OLD));
    List.of(first, pod, old).forEach(node -> node.ask("trade"));
  }

  @AfterAll
  static void stop() {
    try (Lab ended = lab) {
      browser.close();
    }
  }

  @Test
  @Order(1)
  void aWellClusterSaysSoAndTellsItsNodesApart() {
    open("");
    browser.see("h1", "The cluster is well");
    browser.see("#nodes", POD, OLD, "0.1.0");
    browser.see("#services", "storefront@" + OLD);
    browser.see("#status", "Live from n0");
    assertThat(browser.text("#status")).containsPattern(MOMENT);
    assertThat(browser.eval("orbit.textContent").toString()).contains("x2x4q", "k8w7z");
    eventually(() -> assertThat(browser.count(".link .dots")).isEqualTo(6));

    String colors = "[...nodes.querySelectorAll('.node')].map(it => it.style.cssText)";
    Object here = browser.eval(colors);
    browser.open("http://127.0.0.1:" + pod.ask("port"));
    browser.see("#nodes", "n0");
    assertThat(browser.eval(colors)).isEqualTo(here);
    // Just after a tick, the carts that have a backlog can fill the list.
    Ctl oldCtl = new Ctl(old.ask("port"));
    eventually(() -> assertThat(oldCtl.run("top", "--node", "n0")).contains("storefront@n0"));
  }

  @Test
  @Order(2)
  void aStuckServiceComesFirstAndIsOneClickFromItsStack() {
    first.ask("lose");
    pod.ask("pile");
    pod.ask("jam");
    first.ask("spoil " + entityOn("n0"));
    open("");

    browser.see("#problems", "no price for " + Shop.MARKUP, "MAILBOX_FULL");
    browser.see("#problems li", "mailer@" + POD, "is stuck", "0 messages");
    browser.see("#services tbody tr", "mailer@" + POD, "stuck");
    browser.see("#services tbody tr:last-child", "queue2@" + POD);
    assertThat(ctl.run("health")).startsWith("CRITICAL").contains("mailer@" + POD);
    inspect("overview", true);

    browser.click("#problems", "See its stack");
    browser.see(".stack", "talkToTheMailServer");
    inspect("service", false);
    browser.click("main", "newsletter@");
    browser.see("main", "waiting", "call to " + POD);
    browser.click("main", "call to");
    browser.see("#services", "mailer@" + POD);
  }

  @Test
  @Order(3)
  void searchFindsByNameTypeIdAndEntityOnEveryNodeTheOldOneToo() {
    browser.submit("[type=search]", "storefront");
    browser.see("#services", "storefront@n0", "storefront@" + POD, "storefront@" + OLD);
    browser.submit("[type=search]", "shop.sleeper");
    browser.see("#services", "queue12@" + POD, Shop.MARKUP);

    String id = entityOn(OLD);
    first.ask("total " + id);
    browser.submit("[type=search]", "cart/" + id);
    browser.see("main section", "Where it lives", "cart/" + id, OLD);
    inspect("search", true);
    assertThat(ctl.run("entity", "cart", id)).containsPattern("Service +" + OLD + "/\\d+, ");
    browser.click("#services", "cart/" + id);
    // The search's own heading has the name too.
    eventually(() -> assertThat(browser.text("h1")).startsWith("cart/" + id));

    Object shared = browser.eval("location.href");
    browser.open("about:blank");
    browser.open((String) shared);
    browser.see("main", "cart/" + id, "Dispatcher");
    browser.submit("[type=search]", shared.toString().replaceFirst(".*id=", ""));
    browser.see("#services", "cart/" + id);
  }

  @Test
  @Order(4)
  void typesShowWhatTakesTheTimeAndWhatFails() {
    browser.click("nav", "Types");
    browser.see("#types tbody tr", "Shop.Mail");
    browser.see("#messages", "Shop.Mail", "Shop.Spoil");
    browser.see("main", "This leaves out 1 node");
    assertThat(ctl.run("types"))
        .containsPattern("cart +\\d+ +\\S+ +\\d+\\.\\d\\d +1 +1 +\\d+\\.\\d\\d +<=")
        .contains(OLD + " runs Orrery 0.1.0");
    inspect("types", true);
  }

  @Test
  @Order(5)
  void deadLettersAreGroupedWithTheirTargetsAndWholeReasonsAsText() {
    browser.click("nav", "Dead letters");
    browser.see("main", "All: 10", "MAILBOX_FULL: 5", "STOPPED: 3", "NO_HOLDER: 2");
    browser.see(
        "#dead-letters", Shop.MARKUP, "name:nobody", "retired", "use send to wait for room");
    assertThat(browser.count("#dead-letters tbody tr")).isEqualTo(3);
    assertThat(ctl.run("dead-letters", "--grouped")).containsPattern("5 +n0 +MAILBOX_FULL");
    inspect("dead-letters", false);

    assertThat(browser.count("img")).isZero();
    assertThat(browser.eval("window.ran")).isNull();
    assertThat(browser.log()).isEqualTo("[]");
  }

  @Test
  @Order(6)
  void aSelectionStaysAndTheKeyboardReachesAService() {
    open("");
    browser.see("#services", "mailer@");
    Object selected =
        browser.eval("(getSelection().selectAllChildren(services), '' + getSelection())");
    browser.see("#status", "Paused while text is selected");
    browser.eval("new Promise(later => setTimeout(later, 2000))");
    assertThat(browser.eval("'' + getSelection()")).isEqualTo(selected);
    browser.eval("getSelection().removeAllRanges()");
    browser.see("#status", "Live");

    // A selection that goes with its view holds nothing still.
    browser.eval("getSelection().selectAllChildren(services)");
    browser.see("#status", "Paused while text is selected");
    browser.click("nav", "History");
    browser.see("#status", "Live");
    open("");
    browser.see("#problems", "See its stack");

    browser.eval("document.querySelector('.brand').focus()");
    eventually(
        () -> {
          browser.press(Browser.TAB);
          assertThat(browser.text(":focus")).isEqualTo("See its stack");
        });
    browser.press(Browser.ENTER);
    eventually(() -> assertThat(browser.count("h1:focus")).isOne());
    browser.see(".stack", "talkToTheMailServer");
  }

  @Test
  @Order(7)
  void stoppingNeedsAConfirmationAndTheRightToken() {
    pod.ask("release");
    open("service?name=queue3@" + POD);
    browser.click("main", "Stop");
    browser.click("dialog", "Cancel");
    // The page hears of the closing with its next frame, and until then Stop opens nothing.
    eventually(() -> assertThat(browser.count("dialog")).isZero());
    browser.click("main", "Stop");
    browser.submit("dialog input", "simsim");
    browser.see("dialog", "Stop queue3@" + POD, "The token is wrong");
    inspect("confirm", true);
    assertThat(ctl.run("stop", "queue3@" + POD, "--token", "simsim")).contains("token is wrong");
    assertThat(ctl.run("search", "queue3@")).contains("queue3@" + POD);

    browser.submit("dialog input", "sesame");

    browser.see("main", "Stopped.", "gone");
    assertThat(ctl.run("history")).containsPattern("OPERATOR +queue3@");
  }

  @Test
  @Order(8)
  void aFrozenNodeIsNamedAndItsCrashStaysInTheHistoryWithWhatMayHaveArrived() {
    String id = entityOn(POD);
    open("");
    pod.freeze();
    first.ask("add " + id);
    browser.see("#problems li", POD + " did not answer");
    pod.kill();

    browser.see("#problems", POD + " went down", "It has not come back");
    browser.click("nav", "History");
    browser.see("#history", "Down", POD, "Restarted", "no price for " + Shop.MARKUP, "Taken over");
    assertThat(browser.text("#history")).containsPattern(MOMENT);
    inspect("history", true);
    open("dead-letters?reason=UNREACHABLE");
    browser.see("#dead-letters", "may have arrived", "cart/");
    // What the history has shown may have been the take-over of the singleton alone.
    eventually(
        () ->
            assertThat(browser.eval("fetch('metrics').then(it => it.text())").toString())
                .containsPattern("orrery_takeover_seconds_count\\{type=\"cart\"} [1-9]"));
  }

  @Test
  @Order(9)
  void withEveryNodeDrainedPlacementSaysWhyNothingIsHosted() {
    open("node?name=" + OLD);
    browser.see("main", "Links", "0.1.0");
    inspect("node", false);
    browser.click("main", "Drain");
    browser.click("dialog", "Drain");
    browser.see("main", "Drained " + OLD, "leaving");

    assertThat(ctl.run("drain", "--token", "sesame")).contains("Drained n0");

    browser.click("nav", "Placement");
    browser.see("#unhosted", "cart", "0–63", "vacant", "every node that offers it is leaving");
    browser.submit("[name=id]", "7");
    browser.see("#entity", "cart/7", "vacant", "is leaving");
    assertThat(ctl.run("shards")).contains("Not served: cart");
    inspect("placement", false);
  }

  @Test
  @Order(10)
  void aFrozenConsoleSaysWhenItWasLastUpdated() {
    open("");
    browser.see("#nodes", OLD);

    first.freeze();

    browser.see("#status", "No answer from n0", "last updated at");
    assertThat(browser.text("#nodes")).contains(OLD);
  }

  private static String entityOn(String node) {
    return IntStream.range(1000, 2000)
        .mapToObj(String::valueOf)
        .filter(
            id ->
                node.equals(
                    new JsonObject(ctl.run("entity", "cart", id, "--json")).getString("holder")))
        .findFirst()
        .orElseThrow();
  }

  private static void open(String view) {
    browser.open("http://127.0.0.1:" + ctl.port() + "/#/" + view);
  }

  private static void inspect(String name, boolean wideIsDark) {
    browser.inspect(lab.directory(), name, wideIsDark);
  }
}
