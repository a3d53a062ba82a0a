import { mendAccessibility } from "./accessibility.js";

mendAccessibility();
