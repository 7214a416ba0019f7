// Synchronized classes and reflection, as older code uses them.
import java.lang.reflect.*;
import java.util.*;

public class OldCollections {
    public static class Bean {
        private int size;

        public int getSize() { return size; }

        public void setSize(int size) { this.size = size; }
    }

    static long round(Random random) throws Exception {
        Method getter = Bean.class.getMethod("getSize"), setter = Bean.class.getMethod("setSize", int.class);
        Hashtable<String, Vector<Bean>> table = new Hashtable<>();
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            StringBuffer line = new StringBuffer();
            for (int j = 0; j < 6; j++) line.append('k').append(random.nextInt(300)).append(' ');
            for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens(); ) {
                Vector<Bean> beans = table.computeIfAbsent(words.nextToken(), key -> new Vector<>());
                Bean bean = new Bean();
                setter.invoke(bean, i);
                beans.addElement(bean);
                if (beans.size() < 20) continue;
                for (Enumeration<Bean> all = beans.elements(); all.hasMoreElements(); ) sum += (Integer) getter.invoke(all.nextElement());
                beans.removeAllElements();
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        long checksum = 0;
        for (int i = 0; i < 10; i++) {
            long start = System.nanoTime();
            checksum = checksum * 31 + round(new Random(i % 2));
            System.err.println("round " + (System.nanoTime() - start));
        }
        System.out.println(checksum);
    }
}
