package dev.orrery.benchmarks.measure;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate that both ends present and trust, as files in a folder. */
public record Certificate(Path folder) {
  /** The key store's password. */
  public static final String PASSWORD = "benchmark";

  /** Makes the files. */
  public static Certificate create(Path folder) throws Exception {
    var files = new Certificate(folder);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-alias", "node"));
    command.addAll(List.of("-dname", "CN=node", "-ext", "san=ip:" + Ports.HOST));
    command.addAll(List.of("-keystore", files.keyStore(), "-storepass", PASSWORD));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(keytool.getInputStream().readAllBytes(), US_ASCII);
    Check.equal("The exit code of keytool, which said " + said, 0, keytool.waitFor());

    char[] password = PASSWORD.toCharArray();
    KeyStore store = KeyStore.getInstance(Path.of(files.keyStore()).toFile(), password);
    writePem(files.certificatePem(), "CERTIFICATE", store.getCertificate("node").getEncoded());
    writePem(files.keyPem(), "PRIVATE KEY", store.getKey("node", password).getEncoded());
    return files;
  }

  private static void writePem(String file, String label, byte[] content) throws IOException {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    Files.writeString(
        Path.of(file),
        "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
  }

  /** The key and the certificate, as PKCS #12. */
  public String keyStore() {
    return folder.resolve("node.p12").toString();
  }

  /** The certificate alone. */
  public String certificatePem() {
    return folder.resolve("node.crt").toString();
  }

  /** The key alone. */
  public String keyPem() {
    return folder.resolve("node.key").toString();
  }
}
