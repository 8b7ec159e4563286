import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["*/dist"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["*/src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
  },
  {
    files: ["*/test/**/*.ts"],
    // Where a value is missing, a test should fail, and so it does.
    rules: { "@typescript-eslint/no-non-null-assertion": "off" },
  },
);
