// A whole village as a picture that stands still.

/** @import { Village } from "../../../types/protocol" */
import { fit, lookAt } from "../../draw/brush.js";
import { Stage } from "../../draw/stage.js";
import { paintPlan, sizeOf } from "./village.js";

/** @param {() => Village} village */
export function villagePicture(village) {
  const stage = new Stage(() => {
    const { plan, designs } = village();
    return {
      camera: (size) => lookAt({ x: 0, y: 0 }, fit(sizeOf(plan), size, 16), sizeOf(plan), size, 16),
      paint: (brush) => paintPlan(brush, plan, designs),
      isLively: false,
    };
  });
  return () => stage.view(`A picture of ${village().name}`, { class: "village" });
}
