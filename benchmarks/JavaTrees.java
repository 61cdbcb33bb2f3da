import com.sun.source.util.JavacTask;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** For each path on standard input: "error", or a digest of javac's tree, which has no comments. */
public class JavaTrees {
  public static void main(String[] arguments) throws Exception {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(ignored -> {}, null, StandardCharsets.UTF_8);
    for (String path : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
      var problems = new DiagnosticCollector<JavaFileObject>();
      var source = files.getJavaFileObjects(path);
      var task = (JavacTask) compiler.getTask(null, files, problems, List.of("-proc:none"), null, source);
      var unit = task.parse().iterator().next();
      // A whole unit would print its doc comments; its parts do not.
      String tree = "" + unit.getPackage() + unit.getImports() + unit.getTypeDecls();
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(tree.getBytes(StandardCharsets.UTF_8));
      boolean broken = problems.getDiagnostics().stream().anyMatch(d -> d.getKind() == Diagnostic.Kind.ERROR);
      System.out.println(broken ? "error" : HexFormat.of().formatHex(digest));
    }
  }
}
