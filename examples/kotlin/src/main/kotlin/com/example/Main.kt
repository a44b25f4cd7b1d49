package com.example

import dev.orrery.Hosting
import dev.orrery.Key
import dev.orrery.Reply
import dev.orrery.cluster.Launcher
import dev.orrery.durable.DurableContext
import dev.orrery.durable.DurableService
import dev.orrery.durable.DurableType
import dev.orrery.durable.Journal
import java.time.Duration

sealed interface Greeter {
  data class Greet(val reply: Reply<Greeting>, val word: String = "Hello") : Greeter

  data object Forget : Greeter
}

data class Greeting(val text: String, val number: Int)

sealed interface GreeterEvent {
  data class Greeted(val word: String) : GreeterEvent

  data object Forgot : GreeterEvent
}

data class Memory(val greetings: Int = 0, val lastWord: String? = null)

val GREETER: DurableType<Greeter, GreeterEvent, Memory> =
  DurableType.of(Key.of("greeter", Greeter::class.java), GreeterEvent::class.java, Memory::class.java)

class GreeterService : DurableService<Greeter, GreeterEvent, Memory> {
  override fun initial() = Memory()

  override fun apply(state: Memory, event: GreeterEvent) =
    when (event) {
      is GreeterEvent.Greeted -> Memory(state.greetings + 1, event.word)
      GreeterEvent.Forgot -> Memory()
    }

  override fun receive(context: DurableContext<Greeter, GreeterEvent, Memory>, message: Greeter) {
    when (message) {
      is Greeter.Greet -> {
        val memory = context.persist(GreeterEvent.Greeted(message.word))
        message.reply.complete(Greeting("${message.word}, ${context.id()}", memory.greetings))
      }
      Greeter.Forget -> context.persist(GreeterEvent.Forgot)
    }
  }
}

/** Runs one node, which hosts its share of the greeters. */
fun main(args: Array<String>) =
  Launcher.run(args) { launch ->
    val journal = Journal.open()
    launch.afterStop(journal)
    val greeters = journal.entities(launch.cluster(), GREETER, ::GreeterService, Hosting.anywhere())
    // In a new cluster, hosting begins some seconds after most of the seeds are up.
    greeters
      .get("world")
      .ask<Greeting>({ Greeter.Greet(it) }, Duration.ofSeconds(30))
      .whenComplete { greeting, error -> println(error ?: greeting) }
  }
