package dev.podrpc.kubernetes;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodList;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds a tracker from an informer, and starts both afresh when the API server stops bearing out
 * the holds. An informer does not say that its connection has gone silent, so holds are checked
 * against lists of their own.
 */
final class PodFeed {
  private static final Logger log = LoggerFactory.getLogger(PodFeed.class);
  private static final int MAX_MISSES = 3;

  private final String selection;
  private final FilterWatchListDeletable<Pod, PodList, PodResource> pods;
  private final Supplier<PodTracker> newTracker;
  private final Duration interval;
  // One thread checks, and waits a limited time for the other, which lists.
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(2, PodFeed::daemon);
  private volatile PodTracker tracker;
  private SharedIndexInformer<Pod> informer;
  private int misses;
  private boolean closed;

  @SuppressWarnings("FutureReturnValueIgnored") // The checks end with their threads.
  PodFeed(
      String selection,
      FilterWatchListDeletable<Pod, PodList, PodResource> pods,
      Supplier<PodTracker> newTracker,
      Duration interval) {
    this.selection = selection;
    this.pods = pods;
    this.newTracker = newTracker;
    this.interval = interval;
    tracker = newTracker.get();
    informer = inform(tracker);
    threads.scheduleAtFixedRate(
        this::check, interval.toMillis(), interval.toMillis(), MILLISECONDS);
  }

  boolean hasListed() {
    return tracker.hasListed();
  }

  synchronized boolean isWatching() {
    return informer.isWatching();
  }

  void check() {
    PodTracker current = tracker;
    current.releaseExpired();
    count(!current.holdsAny() || isBorneOut(current));
  }

  synchronized void close() {
    closed = true;
    threads.shutdownNow();
    tracker.close();
    informer.stop();
  }

  private boolean isBorneOut(PodTracker current) {
    // Version "0" is served from the API server's cache, and costs etcd nothing.
    Future<PodList> list =
        threads.submit(() -> pods.list(new ListOptionsBuilder().withResourceVersion("0").build()));
    try {
      return current.agreesWith(list.get(interval.toMillis(), MILLISECONDS).getItems());
    } catch (ExecutionException | TimeoutException e) {
      log.debug("Cannot list {}", selection, e);
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      list.cancel(true);
    }
  }

  private synchronized void count(boolean borneOut) {
    misses = borneOut ? 0 : misses + 1;
    if (misses >= MAX_MISSES && !closed) {
      log.warn("The API server no longer confirms the state of {}; all holds end", selection);
      misses = 0;
      PodTracker stale = tracker;
      tracker = newTracker.get();
      stale.close();
      informer.stop();
      informer = inform(tracker);
    }
  }

  private SharedIndexInformer<Pod> inform(PodTracker handler) {
    SharedIndexInformer<Pod> started =
        pods.runnableInformer(0)
            .addEventHandler(handler)
            // By default an informer gives up if its first list fails.
            .exceptionHandler(
                (wasStarted, cause) -> {
                  log.warn("Cannot watch {}, and will try again: {}", selection, cause.toString());
                  return true;
                });
    started.start().thenRun(() -> handler.listedAs(started.getStore()::list));
    return started;
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "podrpc-kubernetes");
    thread.setDaemon(true);
    return thread;
  }
}
