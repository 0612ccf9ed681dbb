import type { Kernel } from "../../kernel/kernel";
import { daemonError } from "../errors";
import { pullImage } from "./catalog";
import type { Image } from "./image";

const MAX_IMAGES = 100;

function fullName(name: string): string {
  return /:[^/]*$/.test(name) ? name : `${name}:latest`;
}

/** The images that were built or pulled. */
export class ImageStore {
  /** By name with tag. */
  readonly all = new Map<string, Image>();

  constructor(private readonly kernel: Kernel) {}

  find(name: string): Image | undefined {
    return this.all.get(fullName(name));
  }

  /** Pulls it if need be. */
  get(name: string): Image {
    return this.find(name) ?? this.tag(pullImage(this.kernel, name), name);
  }

  tag(image: Image, name: string): Image {
    if (this.all.size >= MAX_IMAGES && !this.find(name)) {
      throw daemonError(`there are ${MAX_IMAGES} images already. Remove some with docker rmi.`);
    }
    const tagged = { ...image, name };
    this.all.set(fullName(name), tagged);
    return tagged;
  }

  remove(name: string): boolean {
    return this.all.delete(fullName(name));
  }
}
