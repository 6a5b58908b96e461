package values;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.*;
import lombok.*;
import tools.jackson.databind.annotation.*;

/** The ordinary ways to write a value. Each method returns what it is given. */
@RpcService(queue = "values")
public interface Values {
  record Plain(String URL, boolean isActive, int xCoord, BigDecimal price, Duration time) {}

  @ToString class FinalList {
    private final List<String> items = new ArrayList<>();
    public List<String> getItems() { return items; }
  }

  @ToString class CopiedList {
    private final List<String> items = new ArrayList<>();
    public List<String> getItems() { return List.copyOf(items); }
  }

  @ToString class Prefixed {
    private String mName;
    private int _count;
    public String getName() { return mName; }
    public int getCount() { return _count; }
  }

  @ToString final class Immutable {
    private final boolean isActive;
    private final String url;
    private final int xCoord;
    public Immutable(boolean isActive, String url, int xCoord) { this.isActive = isActive; this.url = url; this.xCoord = xCoord; }
    public boolean isActive() { return isActive; }
    public String getURL() { return url; }
    public int getXCoord() { return xCoord; }
  }

  @ToString final class Fluent {
    private final String firstName;
    private final int age;
    public Fluent(String firstName, int age) { this.firstName = firstName; this.age = age; }
    public String firstName() { return firstName; }
    public int age() { return age; }
  }

  @ToString final class Factory {
    private final String name;
    private final int age;
    private Factory(String name, int age) { this.name = name; this.age = age; }
    public static Factory of(String name, int age) { return new Factory(name, age); }
    public String getName() { return name; }
    public int getAge() { return age; }
  }

  @ToString class PublicFields { public String firstName; public final List<Integer> sizes = new ArrayList<>(); }

  @Data class LombokData { private boolean isOpen; private Boolean isShut; private String xAxis; private String eTag; }
  @Value class LombokValue { boolean isOpen; String xAxis; List<String> tags; }
  @Value class LombokSingle { String name; }
  @Value @Builder class LombokBuilder { String firstName; @Singular List<String> tags; }
  @Data @Builder class LombokDataBuilder { private String firstName; private int age; }
  @Data @lombok.experimental.Accessors(fluent = true) class LombokFluent { private String firstName; }

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME) sealed interface Payment {}
  record Card(String last4) implements Payment {}
  record Cash(int cents) implements Payment {}
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME) sealed interface Outcome<T> {}
  record Done<T>(T value) implements Outcome<T> {}
  record Failed<T>(String why) implements Outcome<T> {}
  record Page<T>(List<T> items) {}
  record Receipt(Outcome<Payment> outcome, List<Outcome<Payment>> earlier) {}
  record Cell(int row, String column) {}

  Plain plain(Plain value);
  FinalList finalList(FinalList value);
  CopiedList copiedList(CopiedList value);
  Prefixed prefixed(Prefixed value);
  Immutable immutable(Immutable value);
  Fluent fluent(Fluent value);
  Factory factory(Factory value);
  PublicFields publicFields(PublicFields value);
  LombokData lombokData(LombokData value);
  LombokValue lombokValue(LombokValue value);
  LombokSingle lombokSingle(LombokSingle value);
  LombokBuilder lombokBuilder(LombokBuilder value);
  LombokDataBuilder lombokDataBuilder(LombokDataBuilder value);
  LombokFluent lombokFluent(LombokFluent value);
  Outcome<Payment> outcome(Outcome<Payment> value);
  Page<Payment> page(Page<Payment> value);
  Receipt receipt(Receipt value);
  Optional<Outcome<Payment>> optional(Optional<Outcome<Payment>> value);
  Map<Cell, String> recordKeys(Map<Cell, String> value);

  class NoGetter {
    private final String name;
    private final int secretCount;
    public NoGetter(String name, int secretCount) { this.name = name; this.secretCount = secretCount; }
    public String getName() { return name; }
  }

  @Value @Builder @JsonDeserialize(builder = WrongPrefix.WrongPrefixBuilder.class) class WrongPrefix { String title; }

  @Getter class TwoConstructors {
    private final String city;
    private final int zip;
    public TwoConstructors(String city, int zip) { this.city = city; this.zip = zip; }
    public TwoConstructors(int zip, String city) { this(city, zip); }
  }

  sealed interface Shape {}
  record Dot(int size) implements Shape {}

  NoGetter flawedGetter(NoGetter value);
  WrongPrefix flawedBuilder(WrongPrefix value);
  TwoConstructors flawedConstructors(TwoConstructors value);
  Shape flawedSubtypes(Shape value);

  /** A value for each method, by the method's name. */
  class Samples extends TreeMap<String, Object> {
    public Samples() {
      put("plain", new Plain("u", true, 1, new BigDecimal("1.10"), Duration.ofMillis(1500)));
      FinalList list = new FinalList();
      list.items.addAll(List.of("tea", "milk"));
      put("finalList", list);
      CopiedList copied = new CopiedList();
      copied.items.add("tea");
      put("copiedList", copied);
      Prefixed prefixed = new Prefixed();
      prefixed.mName = "n";
      prefixed._count = 2;
      put("prefixed", prefixed);
      put("immutable", new Immutable(true, "u", 3));
      put("fluent", new Fluent("Ada", 36));
      put("factory", Factory.of("Ada", 36));
      PublicFields fields = new PublicFields();
      fields.firstName = "Ada";
      fields.sizes.add(4);
      put("publicFields", fields);
      LombokData data = new LombokData();
      data.isOpen = true;
      data.isShut = true;
      data.xAxis = "x";
      data.eTag = "e";
      put("lombokData", data);
      put("lombokValue", new LombokValue(true, "x", List.of("a")));
      put("lombokSingle", new LombokSingle("Ada"));
      put("lombokBuilder", LombokBuilder.builder().firstName("Ada").tag("a").build());
      put("lombokDataBuilder", LombokDataBuilder.builder().firstName("Ada").age(36).build());
      put("lombokFluent", new LombokFluent().firstName("Ada"));
      Outcome<Payment> done = new Done<>(new Card("4242"));
      put("outcome", done);
      put("page", new Page<Payment>(List.of(new Card("4242"), new Cash(5))));
      put("receipt", new Receipt(done, List.of(done, new Failed<>("no"))));
      put("optional", Optional.of(done));
      put("recordKeys", Map.of(new Cell(1, "a,\"b"), "x"));
      put("flawedGetter", new NoGetter("Ada", 7));
      put("flawedBuilder", WrongPrefix.builder().title("Atlas").build());
      put("flawedConstructors", new TwoConstructors("Oslo", 1));
      put("flawedSubtypes", new Dot(1));
    }
  }
}
