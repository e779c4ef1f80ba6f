package com.example.school;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class SchoolApplication {
  public static void main(String[] arguments) {
    try (var context = SpringApplication.run(SchoolApplication.class, arguments)) {
      context.getBean(Ranking.class).withAtLeast(0).forEach(System.out::println);
    }
  }
}
