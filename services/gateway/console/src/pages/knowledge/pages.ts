import type { Area } from "../../shell/pages";

export const knowledgeAreas: Area[] = [];
