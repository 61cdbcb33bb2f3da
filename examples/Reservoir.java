import java.util.ArrayList;
import java.util.List;

class Reservoir {
    private final List<Listener> listeners = new ArrayList<>();
    private double waterLevel;

    double level() {
        return waterLevel;
    }

    void register(Listener listener) {
        listeners.add(listener);
    }

    void setWaterLevel(double waterLevel) {
        this.waterLevel = waterLevel;
    }
}
