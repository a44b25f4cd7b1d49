package dev.orrery.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/**
 * PEM files as cert-manager writes them: ca, a member that it signed, and a self-signed stranger.
 */
public final class Certificates {
  private static final String PASSWORD = "only-for-tests";

  /** What PKCS#8 puts before the PKCS#1 form of an RSA key of 2,048 bits. */
  private static final int PKCS8_PREFIX_BYTES = 26;

  private final Path directory;

  public Certificates(Path directory) throws Exception {
    this.directory = directory;
    generate("ca", "-keyalg", "EC", "-ext", "bc:c");
    generate("member", "-keyalg", "RSA", "-keysize", "2048", "-signer", "ca", "-validity", "3");
    generate("stranger", "-keyalg", "EC");
    export();
  }

  /** The settings of a node that shows this certificate, and trusts the CA. */
  public String settings(String name) {
    return "orrery.cluster.tls { cert-file = \"%s\", key-file = \"%s\", ca-file = \"%s\" }\n"
        .formatted(file(name + ".crt"), file(name + ".key"), file("ca.crt"));
  }

  public String file(String name) {
    return directory.resolve(name).toString().replace('\\', '/');
  }

  private void generate(String alias, String... options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-genkeypair", "-alias", alias));
    command.addAll(List.of("-dname", "CN=" + alias, "-keystore", file("store.p12")));
    command.addAll(List.of("-storepass", PASSWORD));
    command.addAll(List.of(options));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> output = keytool.inputReader().lines().toList();
    assertThat(keytool.waitFor()).as("%s", output).isZero();
  }

  private void export() throws IOException, GeneralSecurityException {
    char[] password = PASSWORD.toCharArray();
    KeyStore store = KeyStore.getInstance(directory.resolve("store.p12").toFile(), password);
    for (String alias : List.of("ca", "member", "stranger")) {
      write(alias + ".crt", "CERTIFICATE", store.getCertificate(alias).getEncoded());
    }
    byte[] pkcs8 = store.getKey("member", password).getEncoded();
    write(
        "member.key",
        "RSA PRIVATE KEY",
        Arrays.copyOfRange(pkcs8, PKCS8_PREFIX_BYTES, pkcs8.length));
    write("stranger.key", "PRIVATE KEY", store.getKey("stranger", password).getEncoded());
  }

  private void write(String name, String label, byte[] der) throws IOException {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    Files.writeString(
        directory.resolve(name),
        "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
  }
}
