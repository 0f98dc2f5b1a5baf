/** The CubePlex mark. */

export function Logo({ size }: { size: number }) {
  return <img src={`${import.meta.env.BASE_URL}icon.svg`} width={size} height={size} alt="" />;
}
