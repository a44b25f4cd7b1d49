package dev.orrery.cluster.internal.arbiter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.orrery.cluster.TestCluster;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A real API server with RBAC, and its etcd, on loopback. It has no nodes and runs no pods. */
final class Kubernetes implements AutoCloseable {
  final int port;

  private final Path folder;
  private final String adminToken = UUID.randomUUID().toString();
  private final List<Process> servers = new ArrayList<>();

  /** Skips the calling test unless etcd, kube-apiserver and kubectl are on the PATH. */
  Kubernetes(Path folder) throws Exception {
    this.folder = folder;
    List<Integer> ports = Stream.generate(TestCluster::freePort).distinct().limit(3).toList();
    port = ports.get(0);
    String etcd = "http://127.0.0.1:" + ports.get(1);
    Files.writeString(folder.resolve("tokens.csv"), adminToken + ",admin,admin,system:masters\n");
    byte[] key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    Files.writeString(
        folder.resolve("accounts.key"),
        "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
            .formatted(Base64.getMimeEncoder().encodeToString(key)));
    try {
      start(
          "etcd",
          "--listen-client-urls=" + etcd,
          "--advertise-client-urls=" + etcd,
          "--listen-peer-urls=http://127.0.0.1:" + ports.get(2));
      start(
          "kube-apiserver",
          "--etcd-servers=" + etcd,
          "--bind-address=127.0.0.1",
          "--advertise-address=127.0.0.1",
          "--endpoint-reconciler-type=none",
          "--secure-port=" + port,
          "--cert-dir=.",
          "--token-auth-file=tokens.csv",
          "--authorization-mode=RBAC",
          "--service-account-key-file=accounts.key",
          "--service-account-signing-key-file=accounts.key",
          "--service-account-issuer=orrery-test",
          "--service-cluster-ip-range=192.0.2.0/24");
      await()
          .atMost(3, MINUTES)
          .pollInterval(Duration.ofSeconds(1))
          .ignoreException(IllegalStateException.class)
          .until(() -> kubectl("", "get", "--raw", "/readyz").equals("ok"));
    } catch (Throwable e) {
      close();
      throw e;
    }
  }

  /** The server's certificate for 127.0.0.1, followed by that of its CA. */
  Path certificate() {
    return folder.resolve("apiserver.crt");
  }

  Path key() {
    return folder.resolve("apiserver.key");
  }

  /** Runs kubectl as an administrator, with this input, and returns its output. */
  String kubectl(String input, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("kubectl", "--kubeconfig=/dev/null"));
    command.add("--server=https://127.0.0.1:" + port);
    command.add("--certificate-authority=" + certificate());
    command.add("--token=" + adminToken);
    command.add("--cache-dir=" + folder.resolve("cache"));
    command.addAll(List.of(arguments));
    Process kubectl = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream stdin = kubectl.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    }
    String output = new String(kubectl.getInputStream().readAllBytes(), UTF_8).strip();
    if (kubectl.waitFor() != 0) {
      throw new IllegalStateException(output);
    }
    return output;
  }

  @Override
  public void close() {
    servers.forEach(server -> server.destroyForcibly().onExit().join());
  }

  private void start(String... command) {
    try {
      servers.add(
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve(command[0] + ".log").toFile())
              .start());
    } catch (IOException e) {
      String reason = "SKIPPED the Kubernetes arbiter, which needs " + command[0] + " on the PATH";
      System.err.println(reason);
      abort(reason);
    }
  }
}
