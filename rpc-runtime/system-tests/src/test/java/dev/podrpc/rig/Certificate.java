package dev.podrpc.rig;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A certificate, in the files that RabbitMQ reads. */
public record Certificate(KeyStore store, Path chain, Path key) {
  private static final String PASSWORD = "for-this-test";

  /** Makes a self-signed certificate. */
  public static Certificate make(Path directory, String name)
      throws IOException, GeneralSecurityException {
    return make(directory, name, "-ext", "bc=ca:true");
  }

  /** Makes a certificate that this one has signed. */
  public Certificate issue(String name) throws IOException, GeneralSecurityException {
    KeyStore signer = KeyStore.getInstance("PKCS12");
    signer.load(null, null);
    signer.setKeyEntry(
        "signer",
        store.getKey("node", PASSWORD.toCharArray()),
        PASSWORD.toCharArray(),
        store.getCertificateChain("node"));
    try (OutputStream out = Files.newOutputStream(chain.resolveSibling(name + ".p12"))) {
      signer.store(out, PASSWORD.toCharArray());
    }
    Certificate issued = make(chain.getParent(), name, "-signer", "signer");
    issued.store.deleteEntry("signer");
    return issued;
  }

  private static Certificate make(Path directory, String name, String... options)
      throws IOException, GeneralSecurityException {
    Path file = directory.resolve(name + ".p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair -alias node -keyalg RSA -storepass".split(" ")));
    command.addAll(
        List.of(
            PASSWORD,
            "-dname",
            "CN=" + name,
            "-ext",
            "san=dns:" + name,
            "-keystore",
            file.toString()));
    command.addAll(List.of(options));
    new Child(command, Map.of(), directory.resolve("keytool.log")).awaitSuccess();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    return new Certificate(
        store,
        pem(
            directory.resolve(name + ".pem"),
            "CERTIFICATE",
            store.getCertificate("node").getEncoded()),
        pem(
            directory.resolve(name + ".key"),
            "PRIVATE KEY",
            store.getKey("node", PASSWORD.toCharArray()).getEncoded()));
  }

  /** A context that trusts this certificate, and presents {@code own} unless that is null. */
  public SSLContext trustingContext(Certificate own) throws GeneralSecurityException {
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(own == null ? null : own.store, PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  public static Path pem(Path file, String kind, byte[] der) throws IOException {
    String body = Base64.getMimeEncoder().encodeToString(der);
    return Files.writeString(
        file, "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(kind, body, kind));
  }
}
