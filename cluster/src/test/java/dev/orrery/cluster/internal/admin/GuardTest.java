package dev.orrery.cluster.internal.admin;

import static dev.orrery.cluster.internal.admin.Ports.BEARER;
import static dev.orrery.cluster.internal.admin.Ports.TOKEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No node is served here, so a request that gets past the guards is told that it is joining. */
class GuardTest {
  private static final int ADMITTED = 503;
  private static final String BASIC =
      "Authorization: Basic " + Base64.getEncoder().encodeToString(("me:" + TOKEN).getBytes(UTF_8));
  private static final Vertx VERTX = Vertx.vertx();

  private final Http local = serve(true, Optional.of(TOKEN));
  private final Http exposed = serve(false, Optional.of(TOKEN));

  @AfterAll
  static void close() {
    VERTX.close().await();
  }

  @Test
  void itBindsToLoopbackByDefault() {
    assertThat(Ports.settings("").bind().getAddress().isLoopbackAddress()).isTrue();
  }

  @Test
  void whileJoiningANodeIsAliveButNotReady() {
    assertThat(local.get("/livez").status()).isEqualTo(200);
    assertThat(local.get("/readyz").status()).isEqualTo(503);
    assertThat(local.get("/readyz").body()).contains("joining");
  }

  @Test
  void onLoopbackOnlyChangesNeedTheToken() {
    assertThat(local.get("/").status()).isEqualTo(200);
    assertThat(local.get("/api/members").status()).isEqualTo(ADMITTED);
    for (String change : List.of("/api/drain", "/api/stop?id=1")) {
      assertThat(local.send("POST", change).status()).isEqualTo(401);
      assertThat(local.send("POST", change, BEARER + "x").status()).isEqualTo(401);
      assertThat(local.send("POST", change, BASIC).status()).isEqualTo(401);
      assertThat(local.get(change, BEARER).status()).isEqualTo(405);
      assertThat(local.send("POST", change, BEARER).status()).isEqualTo(ADMITTED);
    }
  }

  @Test
  void beyondLoopbackOnlyProbesAndMetricsNeedNoToken() {
    assertThat(exposed.get("/livez", "Host: pod").status()).isEqualTo(200);
    assertThat(exposed.get("/readyz", "Host: pod").status()).isEqualTo(ADMITTED);
    assertThat(exposed.get("/metrics", "Host: pod").status()).isEqualTo(ADMITTED);
    for (Topic topic : Topic.values()) {
      assertThat(exposed.send(topic.changesState ? "POST" : "GET", topic.path()).status())
          .isEqualTo(401);
    }
    for (String path : List.of("/", "/livez/../api/members", "//api/members", "/%61pi/members")) {
      assertThat(exposed.get(path).status()).as(path).isEqualTo(401);
    }
    assertThat(exposed.get("/", "Authorization: Basic !").status()).isEqualTo(401);
    assertThat(exposed.get("/", BASIC).status()).isEqualTo(200);
    assertThat(exposed.get("/api/members", BEARER).status()).isEqualTo(ADMITTED);
  }

  @Test
  void aWrongTokenIsCalledWrongAndThePageAsksForItWithoutTheBrowsersBox() {
    assertThat(exposed.get("/api/members", BEARER + "x").body()).contains("The token is wrong");
    assertThat(local.send("POST", "/api/drain", BEARER + "x").body())
        .contains("The token is wrong");
    assertThat(exposed.get("/api/members").head()).contains("Basic realm");
    assertThat(exposed.get("/api/members", "X-Requested-With: console").head())
        .doesNotContain("Basic");
    assertThat(exposed.get("/").head()).contains("text/html").doesNotContain("Basic");
  }

  @Test
  void onlyThePagesOwnFilesAreServed() {
    for (String file :
        List.of("main.js", "preact.js", "preact-hooks.js", "uplot.js", "uplot.css")) {
      assertThat(exposed.get("/console/" + file).status()).as(file).isEqualTo(200);
    }
    for (String file :
        List.of("nothing.js", "..%2F..%2Freference.conf", "..%2Fconsole%2Fmain.js")) {
      assertThat(exposed.get("/console/" + file).status()).as(file).isEqualTo(404);
    }
  }

  @Test
  void withNoTokenSetWhatNeedsOneIsRefusedAndTheSettingIsNamed() {
    Http.Response refused =
        serve(true, Optional.empty()).send("POST", "/api/drain", "Authorization: Bearer ");
    assertThat(refused.status()).isEqualTo(401);
    assertThat(refused.body()).contains("ORRERY_ADMIN_TOKEN");
    assertThat(serve(false, Optional.empty()).get("/api/members", BEARER).status()).isEqualTo(401);
  }

  @Test
  void aPageOfAnotherOriginIsRefusedEvenWithTheToken() {
    for (String sign :
        List.of(
            "Origin: http://other.example",
            "Origin: null",
            "Origin: http://127.0.0.1:1",
            "Sec-Fetch-Site: cross-site",
            "Sec-Fetch-Site: same-site")) {
      for (Http port : List.of(local, exposed)) {
        assertThat(port.send("POST", "/api/drain", BEARER, sign).status()).isEqualTo(403);
        assertThat(port.get("/metrics", sign).status()).isEqualTo(403);
        assertThat(port.send("OPTIONS", "/api/drain", sign).head())
            .doesNotContainIgnoringCase("access-control");
      }
    }
    assertThat(local.get("/api/members", "Origin: http://127.0.0.1:" + local.port()).status())
        .isEqualTo(ADMITTED);
  }

  @Test
  void aLinkToTheConsoleWorksButAFrameDoesNot() {
    String elsewhere = "Sec-Fetch-Site: cross-site";
    assertThat(local.get("/", elsewhere, "Sec-Fetch-Dest: document").head())
        .contains(" 200 ", "frame-ancestors 'none'");
    assertThat(local.get("/", elsewhere, "Sec-Fetch-Dest: iframe").status()).isEqualTo(403);
  }

  @Test
  void aNameReboundToLoopbackIsRefused() {
    for (String host :
        List.of("other.example", "localhost.other.example", "127.0.0.1.other.example")) {
      assertThat(local.get("/api/members", "Host: " + host, "Origin: http://" + host).status())
          .isEqualTo(403);
    }
    for (String host : List.of("localhost:9", "127.0.0.1", "[::1]:8558")) {
      assertThat(local.get("/api/members", "Host: " + host).status()).as(host).isEqualTo(ADMITTED);
    }
  }

  @Test
  void malformedAndOversizedRequestsAreRefused() {
    assertThat(local.get("/api/service?name=%zz").status()).isEqualTo(400);
    assertThat(local.get("/%zz").status()).isEqualTo(400);
    assertThat(local.get("/api/service?name=" + "x".repeat(20_000)).status()).isEqualTo(414);
    assertThat(local.send("POST", "/api/drain?nod=n1", BEARER).body()).contains("not nod");
  }

  @Test
  void aMissingTokenFileIsMadeForItsOwnerAlone(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("token");
    AdminSettings settings = Ports.settings("token-file = \"" + file + "\"");

    assertThat(settings.token()).contains(Files.readString(file).strip());
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));

    Files.writeString(file, "mine\r\n");
    assertThat(settings.token()).contains("mine");
    Files.writeString(file, "\n");
    assertThatThrownBy(settings::token).hasMessageContaining("orrery.admin.token-file");
  }

  private static Http serve(boolean loopback, Optional<String> token) {
    return new Http(
        VERTX
            .createHttpServer(AdminServer.options())
            .requestHandler(new Routes(new Guard(loopback, token)).router(VERTX))
            .listen(0, "127.0.0.1")
            .await()
            .actualPort());
  }
}
