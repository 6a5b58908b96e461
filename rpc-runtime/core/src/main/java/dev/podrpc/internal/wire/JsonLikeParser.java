package dev.podrpc.internal.wire;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.Base64Variant;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadCapability;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TreeNode;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.type.ResolvedType;
import tools.jackson.core.type.TypeReference;
import tools.jackson.core.util.JacksonFeatureSet;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.json.JsonMapper;

/**
 * Shows CBOR to deserializers as the tokens that the same value has in JSON. Bytes appear as Base64
 * text, NaN and the infinities as their names, and a fraction as its decimal digits. That text is
 * made only if it is asked for, so a {@code byte[]} or a {@code float[]} is read directly.
 */
final class JsonLikeParser extends JsonParserDelegate {
  private static final JacksonFeatureSet<StreamReadCapability> CAPABILITIES =
      JacksonFeatureSet.fromDefaults(StreamReadCapability.values());

  private final JsonMapper mapper;
  private final byte[] source;

  JsonLikeParser(JsonParser cbor, byte[] source, JsonMapper mapper) {
    super(cbor);
    this.source = source;
    this.mapper = mapper;
  }

  @Override
  public JacksonFeatureSet<StreamReadCapability> streamReadCapabilities() {
    return CAPABILITIES;
  }

  @Override
  public @Nullable JsonToken nextToken() {
    return shown(delegate.nextToken());
  }

  @Override
  public @Nullable JsonToken nextValue() {
    return shown(delegate.nextValue());
  }

  @Override
  public @Nullable JsonToken currentToken() {
    return shown(delegate.currentToken());
  }

  @Override
  public int currentTokenId() {
    return isShownAsText() ? JsonToken.VALUE_STRING.id() : delegate.currentTokenId();
  }

  @Override
  public boolean hasToken(JsonToken token) {
    return currentToken() == token;
  }

  @Override
  public boolean hasTokenId(int id) {
    return currentTokenId() == id;
  }

  @Override
  public String getString() {
    if (isBytes()) {
      Base64Variant base64 = mapper.serializationConfig().getBase64Variant();
      return base64.encode(getBinaryValue(base64), false, "\n");
    }
    if (!isFraction()) {
      return delegate.getString();
    }
    boolean isFast = mapper.isEnabled(StreamWriteFeature.USE_FAST_DOUBLE_WRITER);
    Number number = delegate.getNumberValue();
    if (number instanceof BigDecimal decimal) {
      return decimal.toString();
    }
    // Java has no half floats, so one is always a wider number that its writer shortened.
    return number instanceof Float && !scanner().isAtHalfFloat()
        ? NumberOutput.toString(number.floatValue(), isFast)
        : NumberOutput.toString(number.doubleValue(), isFast);
  }

  @Override
  public char[] getStringCharacters() {
    return hasOwnText() ? getString().toCharArray() : delegate.getStringCharacters();
  }

  @Override
  public int getStringLength() {
    return hasOwnText() ? getString().length() : delegate.getStringLength();
  }

  @Override
  public int getString(Writer writer) {
    String text = getString();
    try {
      writer.write(text);
    } catch (IOException e) {
      throw JacksonIOException.construct(e);
    }
    return text.length();
  }

  @Override
  public long readString(Writer writer) {
    return getString(writer);
  }

  @Override
  public String getValueAsString() {
    return hasOwnText() ? getString() : delegate.getValueAsString();
  }

  @Override
  public String getValueAsString(String otherwise) {
    return hasOwnText() ? getString() : delegate.getValueAsString(otherwise);
  }

  @Override
  public byte[] getBinaryValue(Base64Variant base64) {
    // Jackson would copy a long string twice, since it cannot know that the length is true.
    byte[] whole = isBytes() ? scanner().readBytes() : null;
    return whole != null ? whole : delegate.getBinaryValue(base64);
  }

  @Override
  public @Nullable Object getEmbeddedObject() {
    return null;
  }

  @Override
  public @Nullable NumberType getNumberType() {
    if (isFraction()) {
      return NumberType.DOUBLE;
    }
    NumberType type = delegate.getNumberType();
    if (type != NumberType.BIG_INTEGER && type != NumberType.LONG) {
      return type;
    }
    int bits = delegate.getBigIntegerValue().bitLength();
    return bits < 32 ? NumberType.INT : bits < 64 ? NumberType.LONG : type;
  }

  @Override
  public NumberTypeFP getNumberTypeFP() {
    return NumberTypeFP.UNKNOWN;
  }

  @Override
  public Number getNumberValue() {
    NumberType type = getNumberType();
    if (type == NumberType.DOUBLE) {
      return getDoubleValue();
    }
    if (type == NumberType.INT) {
      return getIntValue();
    }
    return type == NumberType.LONG ? (Number) getLongValue() : number().getNumberValue();
  }

  @Override
  public Number getNumberValueExact() {
    return isFraction() && !isNaN() ? getDecimalValue() : getNumberValue();
  }

  @Override
  public Object getNumberValueDeferred() {
    return isFraction() && !isNaN() ? getString() : getNumberValue();
  }

  @Override
  public byte getByteValue() {
    return number().getByteValue();
  }

  @Override
  public short getShortValue() {
    return number().getShortValue();
  }

  @Override
  public int getIntValue() {
    return number().getIntValue();
  }

  @Override
  public long getLongValue() {
    return number().getLongValue();
  }

  // The delegate must not convert a fraction, because it would then forget which kind it read.

  @Override
  public float getFloatValue() {
    return isFraction() ? delegate.getNumberValue().floatValue() : number().getFloatValue();
  }

  @Override
  public double getDoubleValue() {
    return isFraction() && delegate.getNumberType() != NumberType.DOUBLE
        ? Double.parseDouble(getString())
        : number().getDoubleValue();
  }

  @Override
  public double getValueAsDouble() {
    return getValueAsDouble(0);
  }

  @Override
  public double getValueAsDouble(double otherwise) {
    return isFraction() ? getDoubleValue() : delegate.getValueAsDouble(otherwise);
  }

  @Override
  public BigDecimal getDecimalValue() {
    if (!isFraction() || delegate.getNumberType() == NumberType.BIG_DECIMAL) {
      return number().getDecimalValue();
    }
    if (isNaN()) {
      throw new StreamReadException(this, getString() + " is not a decimal number");
    }
    return new BigDecimal(getString());
  }

  @Override
  public BigInteger getBigIntegerValue() {
    if (!isFraction()) {
      return number().getBigIntegerValue();
    }
    BigDecimal decimal = getDecimalValue();
    streamReadConstraints().validateBigIntegerScale(decimal.scale());
    return decimal.toBigInteger();
  }

  // The delegate has no context, since it would take the mapper's JSON features for CBOR's.

  @Override
  public ObjectReadContext objectReadContext() {
    return mapper._deserializationContext().assignParser(this);
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals") // Jackson declares it so.
  public <T> T readValueAs(ResolvedType type) {
    return objectReadContext().readValue(this, type);
  }

  @Override
  public <T> T readValueAs(Class<T> type) {
    return objectReadContext().readValue(this, type);
  }

  @Override
  public <T> T readValueAs(TypeReference<T> type) {
    return objectReadContext().readValue(this, type);
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals") // Jackson declares it so.
  public <T extends TreeNode> T readValueAsTree() {
    return objectReadContext().readTree(this);
  }

  private @Nullable JsonToken shown(@Nullable JsonToken token) {
    boolean isText =
        token == JsonToken.VALUE_EMBEDDED_OBJECT
            || (token == JsonToken.VALUE_NUMBER_FLOAT
                && isNaN()
                && mapper.isEnabled(JsonWriteFeature.WRITE_NAN_AS_STRINGS));
    return isText ? JsonToken.VALUE_STRING : token;
  }

  /** The delegate takes it for its own fault if it is asked for a number where there is none. */
  private JsonParser number() {
    JsonToken token = currentToken();
    if (token == null || !token.isNumeric()) {
      throw new InputCoercionException(
          this, "Current token (" + token + ") is not a number", token, Number.class);
    }
    return delegate;
  }

  private boolean isShownAsText() {
    return currentToken() != delegate.currentToken();
  }

  private boolean hasOwnText() {
    return isBytes() || isFraction();
  }

  private boolean isBytes() {
    return delegate.hasToken(JsonToken.VALUE_EMBEDDED_OBJECT);
  }

  private boolean isFraction() {
    return delegate.hasToken(JsonToken.VALUE_NUMBER_FLOAT);
  }

  private CborScanner scanner() {
    return new CborScanner(source, (int) delegate.currentTokenLocation().getByteOffset());
  }
}
