package dev.orrery.spring.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's other Java is compiled where there is no Spring. */
class PageTest {
  private static final String SURROUNDINGS =
      """
      package com.example;
      import dev.orrery.*;
      import dev.orrery.durable.*;
      import dev.orrery.spring.*;
      import org.springframework.context.annotation.*;
      interface Prices {}
      interface Audit { void note(String id); }
      record Cart(String id, Prices prices) implements Service<Cart.Add> {
        record Add() {}
        public void receive(ServiceContext<Add> context, Add add) {}
      }
      interface Mailer extends Service<Mailer.Send> { record Send() {} }
      """;

  @Test
  void theJavaOfTheStartersPageCompiles(@TempDir Path folder) throws IOException {
    Matcher block =
        Pattern.compile("(?s)```java spring\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/spring.md")));
    assertThat(block.find()).isTrue();
    Path page = Files.writeString(folder.resolve("Hosted.java"), SURROUNDINGS + block.group(1));
    String wallet = "../examples/spring/src/main/java/com/example/Wallet.java";
    ByteArrayOutputStream errors = new ByteArrayOutputStream();

    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", "-d", "" + folder, "" + page, wallet);

    assertThat(status).as("%s", errors).isZero();
  }
}
