package dev.podrpc.spring;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;

/**
 * Warns of a served method that returns a stream from a transaction, which has ended by the time
 * the pod reads the stream. Annotations are found by name, since their jars may be absent.
 */
final class TransactionalStreams {
  private static final Logger log = LoggerFactory.getLogger(TransactionalStreams.class);

  private static final String SPRING = "org.springframework.transaction.annotation.Transactional";
  private static final String JAKARTA = "jakarta.transaction.Transactional";
  private static final Set<String> NO_TRANSACTION = Set.of("NOT_SUPPORTED", "NEVER");

  private TransactionalStreams() {}

  static void warnOf(String bean, Class<?> implementation, Class<?> contract) {
    for (Method method : contract.getMethods()) {
      if ((method.getReturnType() == Stream.class || method.getReturnType() == Flow.Publisher.class)
          && isTransactional(AopUtils.getMostSpecificMethod(method, implementation))) {
        log.warn(
            "{}.{} of the bean {} is @Transactional and returns a stream. The pod reads the stream"
                + " after the method has returned, so a lazy stream runs outside the transaction."
                + " Read each page of items in a transaction of its own, and mark the method"
                + " @Transactional(propagation = NOT_SUPPORTED) if its class is transactional.",
            contract.getSimpleName(),
            method.getName(),
            bean);
      }
    }
  }

  /** As in Spring, an annotation on the method replaces that of the class that declares it. */
  private static boolean isTransactional(Method method) {
    return Stream.<AnnotatedElement>of(method, method.getDeclaringClass())
        .map(
            place -> MergedAnnotations.from(place, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY))
        .flatMap(
            found ->
                Stream.concat(
                    propagation(found.get(SPRING), "propagation"),
                    propagation(found.get(JAKARTA), "value")))
        .findFirst()
        .filter(propagation -> !NO_TRANSACTION.contains(propagation))
        .isPresent();
  }

  private static Stream<String> propagation(MergedAnnotation<Annotation> found, String attribute) {
    return found.getValue(attribute).map(Object::toString).stream();
  }
}
