package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.orrery.Handle;
import dev.orrery.testkit.TestNode;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class GreeterTest {
  @Test
  void forgetsAfterAnHourOfSilence() {
    try (TestNode node = TestNode.start()) {
      Handle<Greeter> greeter = node.spawn(GreeterService.spec("Ada"));
      assertEquals("Hello, Ada #1", greeter.call(Greeter.greet()));

      node.advance(Duration.ofMinutes(59));
      assertEquals("Hello, Ada #2", greeter.call(Greeter.greet()));

      node.advance(Duration.ofHours(1));
      assertEquals("Hello, Ada #1", greeter.call(Greeter.greet()));
    }
  }
}
