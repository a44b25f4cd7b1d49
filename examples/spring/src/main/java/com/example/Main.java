package com.example;

import dev.orrery.CallException;
import dev.orrery.Entities;
import dev.orrery.Hosting;
import dev.orrery.spring.Services;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
public class Main {
  public static void main(String[] args) {
    SpringApplication.run(Main.class, args);
  }

  @Bean
  Entities<Wallet.Deposit> wallets(Services services) {
    return services.entities(Wallet.TYPE, Wallet.class, Hosting.anywhere());
  }

  @RestController
  record Api(Entities<Wallet.Deposit> wallets) {
    @PostMapping("/wallets/{id}")
    long deposit(@PathVariable String id, @RequestParam long amount) {
      return wallets.get(id).<Long>call(balance -> new Wallet.Deposit(amount, balance));
    }

    @ExceptionHandler
    ResponseEntity<String> failed(CallException e) {
      int status = e.failedWith(IllegalArgumentException.class) ? 422 : 503;
      return ResponseEntity.status(status)
          .header("Content-Type", "text/plain")
          .body(e.getMessage());
    }
  }
}
