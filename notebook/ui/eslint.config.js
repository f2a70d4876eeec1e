import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['static/lib/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: 'error',
      'prefer-const': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property, message: 'Use h() for text, or sanitise() for markup.' })),
      ],
    },
  },
  { files: ['bundle/**', 'test/**'], languageOptions: { globals: globals.node } },
];
