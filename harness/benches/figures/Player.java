import java.util.Scanner;

/** Plain bisection over stdin and stdout. baseline.c describes the protocol. */
public class Player {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long low = in.nextLong();
        long high = in.nextLong();
        while (true) {
            long guess = low + (high - low) / 2;
            System.out.println(guess);
            int reply = in.nextInt();
            if (reply == 0) {
                return;
            } else if (reply > 0) {
                high = guess - 1;
            } else {
                low = guess + 1;
            }
        }
    }
}
