package dev.orrery;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;

/**
 * Encodes a class with a Jackson 2 mapper, by its modules and annotations. For a family: {@code
 * node.codecs(Dto.class, type -> JacksonCodec.of(mapper, type))}.
 *
 * <p>No payload can name a class to load: type ids that are class names, and fields of type {@code
 * Class}, fail their message. Use {@code JsonTypeInfo.Id.NAME}.
 *
 * @param <M> the class
 */
public final class JacksonCodec<M> implements Codec<M> {
  private static final String NO_CLASSES = "A message cannot name a class to load";

  private final ObjectWriter writer;
  private final ObjectReader reader;

  private JacksonCodec(ObjectMapper mapper, Class<M> type) {
    writer = mapper.writerFor(type);
    reader = mapper.readerFor(type);
  }

  /**
   * The codec of one class, on a copy of the mapper.
   *
   * @throws IllegalArgumentException if the mapper has default typing, or the class is generic
   */
  public static <M> Codec<M> of(ObjectMapper mapper, Class<M> type) {
    if (mapper.getDeserializationConfig().getDefaultTyper(mapper.constructType(type)) != null) {
      throw new IllegalArgumentException(NO_CLASSES + "; use a mapper without default typing");
    }
    if (type.getTypeParameters().length > 0) {
      throw new IllegalArgumentException(
          type.getName() + " is generic, so its class does not say what to decode");
    }
    SimpleModule noClasses =
        new SimpleModule()
            .addDeserializer(Class.class, new Refusal<>())
            .addDeserializer(JavaType.class, new Refusal<>())
            .addKeyDeserializer(Class.class, new KeyRefusal());
    return new JacksonCodec<>(
        mapper.copy().registerModule(noClasses).setPolymorphicTypeValidator(new NoClassNames()),
        type);
  }

  @Override
  public byte[] encode(M message) throws IOException {
    return writer.writeValueAsBytes(message);
  }

  @Override
  public M decode(byte[] bytes) throws IOException {
    return reader.readValue(bytes);
  }

  /** Jackson asks it before it looks a name up. */
  private static final class NoClassNames extends PolymorphicTypeValidator.Base {
    private static final long serialVersionUID = 1;

    @Override
    public Validity validateSubClassName(MapperConfig<?> config, JavaType base, String name)
        throws JsonMappingException {
      throw new JsonMappingException(null, NO_CLASSES + "; use JsonTypeInfo.Id.NAME");
    }
  }

  private static final class Refusal<T> extends JsonDeserializer<T> {
    @Override
    public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
      throw JsonMappingException.from(in, NO_CLASSES);
    }
  }

  private static final class KeyRefusal extends KeyDeserializer {
    @Override
    public Object deserializeKey(String key, DeserializationContext context) throws IOException {
      throw JsonMappingException.from(context, NO_CLASSES);
    }
  }
}
