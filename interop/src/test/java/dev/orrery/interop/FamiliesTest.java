package dev.orrery.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.jsontype.impl.LaissezFaireSubTypeValidator;
import com.google.protobuf.Message;
import com.google.protobuf.MessageLite;
import com.google.protobuf.StringValue;
import com.google.protobuf.Timestamp;
import dev.orrery.Codec;
import dev.orrery.Handle;
import dev.orrery.JacksonCodec;
import dev.orrery.ProtobufCodec;
import dev.orrery.Reply;
import dev.orrery.cluster.testkit.TestCluster;
import dev.orrery.cluster.testkit.TestMember;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FamiliesTest {
  interface Dto {}

  static final class Customer implements Dto {
    @JsonProperty("full_name")
    public String name;
  }

  record Visit(Customer who, List<Timestamp> times, Reply<StringValue> reply) {}

  static final class Risky implements Dto {
    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
    public Dto inner;

    public Class<?> type;
    public Map<Class<?>, Integer> counts;
  }

  /** Jackson initializes each class that it looks up. */
  static final class Bait implements Dto {
    static {
      LOADED.add("Bait");
    }
  }

  private static final List<String> LOADED = new ArrayList<>();
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private static void register(TestMember member) {
    member.node().codecs(MessageLite.class, ProtobufCodec::of);
    member.node().codecs(Dto.class, type -> JacksonCodec.of(MAPPER, type));
  }

  @Test
  void aFamilysClassesAreProtocolsFieldsAndAnswers() {
    Timestamp noon = Timestamp.newBuilder().setSeconds(43_200).build();
    Customer ada = new Customer();
    ada.name = "Ada";
    try (TestCluster cluster = TestCluster.start(1, 2, FamiliesTest::register)) {
      Handle<Visit> desk =
          Echo.across(
              cluster,
              Visit.class,
              (context, visit) ->
                  visit.reply.complete(
                      StringValue.of(visit.who.name + " " + visit.times.getFirst().getSeconds())));
      assertThat(desk.<StringValue>call(reply -> new Visit(ada, List.of(noon), reply)))
          .isEqualTo(StringValue.of("Ada 43200"));

      List<Timestamp> heard = new ArrayList<>();
      Handle<Timestamp> clock =
          Echo.across(cluster, Timestamp.class, (context, time) -> heard.add(time));
      clock.tell(noon);
      clock.tell(Timestamp.getDefaultInstance());
      cluster.advance(Duration.ofSeconds(1));
      assertThat(heard).containsExactly(noon, Timestamp.getDefaultInstance());
    }
  }

  @Test
  void aTypeThatDoesNotSayWhatToDecodeIsRefused() {
    assertThatThrownBy(() -> ProtobufCodec.of(Message.class))
        .hasMessageContaining("declare a generated class");
    assertThatThrownBy(() -> JacksonCodec.of(MAPPER, List.class)).hasMessageContaining("generic");
    ObjectMapper typing =
        MAPPER.copy().activateDefaultTyping(LaissezFaireSubTypeValidator.instance);
    assertThatThrownBy(() -> JacksonCodec.of(typing, Customer.class))
        .hasMessageContaining("default typing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'inner':{'@class':'%s'}}", "{'type':'%s'}", "{'counts':{'%s':1}}"})
  void jacksonLoadsNoClassThatAPayloadNames(String template) {
    Codec<Risky> codec = JacksonCodec.of(MAPPER, Risky.class);
    String json = template.formatted(Bait.class.getName()).replace('\'', '"');
    assertThatThrownBy(() -> codec.decode(json.getBytes(StandardCharsets.UTF_8)))
        .hasMessageContaining("cannot name a class");
    assertThat(LOADED).isEmpty();
  }
}
