package dev.orrery.interop

import dev.orrery.Handle
import dev.orrery.Key
import dev.orrery.OmitDefault
import dev.orrery.Reply
import dev.orrery.Service
import dev.orrery.Spec
import dev.orrery.WireDefault
import dev.orrery.WireName
import dev.orrery.cluster.testkit.TestCluster
import dev.orrery.internal.codec.JsonType
import java.time.Instant
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Test

@JvmInline value class Sku(val code: String)

sealed interface Shop {
  data class Order(val lines: List<Line>, val reply: Reply<Outcome<Order>>?) : Shop

  data class Follow(val follower: Handle<in Shop>, val reply: Reply<Unit>) : Shop

  data object Close : Shop
}

data class Line(val sku: Sku, val others: Map<Sku, Pair<Int, UInt>>, val note: String? = null) {
  val label by lazy { "$sku" }
}

sealed class Outcome<out T> {
  data class Done<T>(val value: T) : Outcome<T>()

  object Closed : Outcome<Nothing>()
}

sealed class Entry(open val id: String, val page: Int) {
  class Note(override val id: String, page: Int, private val text: String) : Entry(id, page)
}

data class Added(
  @WireName("name") val item: String,
  val note: String?,
  @WireDefault("EUR") val currency: String,
  @OmitDefault val count: Int = 1,
  @OmitDefault val label: String = "$count $item",
  @OmitDefault val sku: Sku = Sku("none"),
  @OmitDefault val coupon: String? = null,
  val wishes: MutableList<String> = mutableListOf(),
) {
  constructor(count: Int) : this("tea", null, "EUR", count)

  init {
    require(count > 0) { "an empty line" }
  }
}

@JvmRecord data class Point(@WireName("across") val x: Int, val y: Int = 7)

data class Changing(var count: Int)

data class Stamped(val text: String) {
  val at: Instant = Instant.now()
}

class Forgetful(val kept: Int, lost: Int) {
  init {
    require(lost > 0)
  }
}

class KotlinTest {
  private inline fun <reified T : Any> json() = JsonType.ofState(T::class.java)

  private inline fun <reified T : Any> trip(value: T): T = json<T>().run { read(write(value)) }

  @Test
  fun dataClassesObjectsAndSealedTypesCrossALinkWithNothingRegistered() {
    val key = Key.of("shop", Shop::class.java)
    TestCluster.start(1, 2) {}.use { cluster ->
      val spec =
        Spec.of(Shop::class.java) {
          var open = true
          Service { _, message ->
            when (message) {
              is Shop.Order ->
                message.reply!!.complete(
                  if (open) Outcome.Done(message.copy(reply = null)) else Outcome.Closed
                )
              is Shop.Follow -> {
                message.follower.tell(Shop.Close)
                message.reply.complete(Unit)
              }
              Shop.Close -> open = false
            }
          }
        }
      cluster.member(1).node().spawn(spec.named(key))
      val shop = cluster.member(0).node().lookup(key)
      val lines = listOf(Line(Sku("tea"), mapOf(Sku("cup") to (1 to UInt.MAX_VALUE))))
      fun order() = cluster.await(shop.ask<Outcome<Shop.Order>> { Shop.Order(lines, it) })

      assertThat(order()).isEqualTo(Outcome.Done(Shop.Order(lines, null)))
      assertThat(cluster.await(shop.ask<Unit> { Shop.Follow(shop, it) })).isSameAs(Unit)
      assertThat(order()).isSameAs(Outcome.Closed)
    }
  }

  @Test
  fun whatIsSealedIsKnownForAnyJvmTarget() {
    assertThat(Weather::class.java.isSealed).isFalse()
    for (weather in listOf(Weather.Fine, Weather.Wet.Rain(3), Storm("Ada"))) {
      assertThat(trip<Weather>(weather)).isEqualTo(weather)
    }
    assertThat(json<Weather>().write(Weather.Wet.Rain(3)))
      .isEqualTo("""["Weather.Wet.Rain",{"millimetres":3}]""")
  }

  @Test
  fun inheritedAndPrivatePropertiesTravel() {
    val note = Entry.Note("a", 2, "hello")
    assertThat(trip<Entry>(note)).usingRecursiveComparison().isEqualTo(note)
  }

  @Test
  fun aMissingFieldGetsItsDefaultOrNullAndEachOwnerItsOwn() {
    val json = json<Added>()
    json.read("""{"name":"tea"}""").wishes += "a kite"
    assertThat(json.read("""{"name":"tea"}""")).isEqualTo(Added("tea", null, "EUR"))
    assertThat(json.read("""{"count":2,"name":"tea"}""").label).isEqualTo("2 tea")
    assertThat(json<Point>().read("""{"across":1}""")).isEqualTo(Point(1, 7))
  }

  @Test
  fun theConstructorsChecksRunAndARequiredFieldIsNeverMadeUp() {
    val json = json<Added>()
    assertThatThrownBy { json.read("{}") }.hasMessageContaining("Added.item: the field is missing")
    assertThatThrownBy { json.read("""{"name":null}""") }.hasMessageContaining("non-null")
    assertThatThrownBy { json.read("""{"name":"tea","count":0}""") }
      .hasMessageContaining("an empty line")
  }

  @Test
  fun aFieldCanBeLeftOutAtItsKotlinDefault() {
    assertThat(json<Added>().write(Added(1)))
      .isEqualTo("""{"name":"tea","note":null,"currency":"EUR","wishes":[]}""")
    for (added in listOf(Added(2), Added(2).copy(count = 1), Added(1).copy(coupon = "null"))) {
      assertThat(trip(added)).isEqualTo(added)
    }
  }

  @Test
  fun whatCannotTravelIsRefusedWithTheClassTheFieldAndTheFix() {
    assertThatThrownBy { json<Changing>().read("{}") }
      .hasMessageContainingAll("Changing.count can change", "a val")
    assertThatThrownBy { json<Stamped>().read("{}") }
      .hasMessageContainingAll("Stamped.at is not among the parameters", "transient")
    assertThatThrownBy { json<Forgetful>().read("{}") }
      .hasMessageContainingAll("Forgetful", "make each a val")
  }
}
