package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestClassOrder;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

/** Two contexts in one JVM, each a cluster of its own. The first is used again after the second. */
@TestClassOrder(ClassOrderer.ClassName.class)
class WalletTest {
  private static final String DATABASE =
      "spring.datasource.url=jdbc:sqlite:target/${random.uuid}.db";

  @Nested
  @SpringBootTest(properties = DATABASE)
  class Deposits {
    @Test
    void addUp(@Autowired Main.Api api) {
      api.deposit("ada", 40);
      assertThat(api.deposit("ada", 2)).isEqualTo(42);
    }
  }

  @Nested
  @SpringBootTest(properties = {DATABASE, "wallet.limit=10"})
  class Limits {
    @Test
    void comeFromTheSettings(@Autowired Main.Api api) {
      assertThatThrownBy(() -> api.deposit("ada", 11)).hasMessageContaining("from 1 to 10");
    }
  }

  @Nested
  @SpringBootTest(properties = DATABASE)
  class Wallets {
    @Test
    void startEmpty(@Autowired Main.Api api) {
      assertThat(api.deposit("bob", 1)).isEqualTo(1);
    }
  }
}
