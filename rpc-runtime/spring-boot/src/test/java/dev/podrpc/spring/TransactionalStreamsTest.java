package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.annotation.RpcService;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionalStreamsTest extends BootFixture {
  @RpcService(queue = "invoices")
  interface Invoices {
    Stream<Long> ids();
  }

  @RpcService(queue = "reports")
  interface Reports {
    Flow.Publisher<String> changes();

    Stream<String> exempt();

    int count();
  }

  static class OnMethod implements Invoices {
    @Override
    @Transactional
    public Stream<Long> ids() {
      return Stream.empty();
    }
  }

  @Transactional
  static class OnClass implements Reports {
    @Override
    public Flow.Publisher<String> changes() {
      return new SubmissionPublisher<>();
    }

    @Override
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    public Stream<String> exempt() {
      return Stream.empty();
    }

    @Override
    public int count() {
      return 0;
    }
  }

  @Test
  void theStartWarnsOfEachStreamThatOutlivesItsTransaction() {
    run(OnMethod.class, OnClass.class);

    assertThat(logged().lines().filter(line -> line.contains("is @Transactional")))
        .satisfiesExactlyInAnyOrder(
            line -> assertThat(line).contains("WARN", "Invoices.ids"),
            line -> assertThat(line).contains("WARN", "Reports.changes"));
  }

  @RpcClients(Invoices.class)
  record Paged(TransactionTemplate transactions, JdbcClient jdbc) implements Invoices {
    // snippet:pages
    @Override
    public Stream<Long> ids() {
      return Stream.iterate(
              pageAfter(0), page -> !page.isEmpty(), page -> pageAfter(page.get(page.size() - 1)))
          .flatMap(List::stream);
    }

    private List<Long> pageAfter(long id) {
      return transactions.execute(
          status ->
              jdbc.sql("select id from invoice where id > ? order by id limit 500")
                  .param(id)
                  .query(Long.class)
                  .list());
    }
    // end:pages
  }

  @Test
  void pagesInTransactionsOfTheirOwnAllArriveWithNoWarning() {
    ApplicationContext context = run(Paged.class);
    context
        .getBean(JdbcClient.class)
        .sql("create table invoice(id bigint primary key) as select * from system_range(1, 1200)")
        .update();

    try (Stream<Long> ids = context.getBean(Invoices.class).ids()) {
      assertThat(ids.toList()).isEqualTo(LongStream.rangeClosed(1, 1200).boxed().toList());
    }
    assertThat(logged()).doesNotContain("is @Transactional");
  }
}
