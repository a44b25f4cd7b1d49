package dev.orrery.cluster.internal.ctl;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** Trusts one certificate, under any host's name: a node's own is seldom made out to 127.0.0.1. */
record Pin(Certificate certificate, SSLSocketFactory sockets) {
  static Pin to(Path pem) {
    try (InputStream in = Files.newInputStream(pem)) {
      Certificate certificate = CertificateFactory.getInstance("X.509").generateCertificate(in);
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      store.setCertificateEntry("node", certificate);
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return new Pin(certificate, context.getSocketFactory());
    } catch (IOException | GeneralSecurityException e) {
      throw new CtlException("The admin port's certificate " + pem + " cannot be read: " + e);
    }
  }

  void apply(HttpsURLConnection connection) {
    connection.setSSLSocketFactory(sockets);
    connection.setHostnameVerifier((host, session) -> isShownIn(session));
  }

  private boolean isShownIn(SSLSession session) {
    try {
      return session.getPeerCertificates()[0].equals(certificate);
    } catch (SSLPeerUnverifiedException e) {
      return false;
    }
  }
}
